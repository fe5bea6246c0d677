"""Reads a model's instructions from files. The material is sent as a separate message."""

from pathlib import Path

from app.core.settings import BadSetting

BUILT_IN = Path(__file__).with_name("prompts")


def instructions(name: str, overrides: str) -> str:
    """The operator's `NAME.md` if their folder has one, else ours. Read afresh for every call."""
    if overrides and not Path(overrides).is_dir():
        raise BadSetting(f"QUIZLOOP_LLM_PROMPTS_DIR is {overrides}, which is not a folder.")
    path = Path(overrides, f"{name}.md")
    if not overrides or not path.exists():
        path = BUILT_IN / path.name
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeDecodeError) as error:
        raise BadSetting(f"The prompt {path} cannot be read as UTF-8 text: {error}") from None
