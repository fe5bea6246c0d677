from dataclasses import dataclass

from app.core.settings import AtLeastOne
from engines.analysis_settings import AnalysisSettings


@dataclass(frozen=True)
class RegradeSettings:
    # The CPU time that a regrade aims at for one batch. On SQLite, live work waits for a batch.
    regrade_piece_seconds: float = 0.15
    # The longest that it waits, before each batch, for live work to finish.
    regrade_gives_way_seconds: float = 0.5
    regrade_largest_piece: AtLeastOne = 500


SECTIONS = (AnalysisSettings, RegradeSettings)
