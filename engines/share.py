"""The type of a setting that is a share or a chance. It refuses 70 where 0.7 was meant."""

from typing import Annotated

from msgspec import Meta

Share = Annotated[float, Meta(ge=0, le=1)]
