from tests.llm.conftest import provider  # noqa: F401
