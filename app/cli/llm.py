from pathlib import Path

import click

from app.base.llm.client import CallRecord, Model
from app.base.llm.faults import ModelFault
from app.base.llm.prompting import BUILT_IN
from app.base.llm.settings import LlmSettings, ModelEndpoint, ModelRole
from app.cli.llm_samples import SAMPLES
from app.core.collections import grouped
from app.core.settings import Settings


@click.group("llm")
def command() -> None:
    """Check the language model's endpoint."""


@command.command()
def check() -> None:
    """Make a small call of each kind that workflows make, with its real prompt and schema."""
    settings = Settings.load().of(LlmSettings)
    roles = grouped(ModelRole, settings.endpoint)
    if list(roles) == [None]:
        raise click.ClickException(
            "No model is configured, so drafts are assembled from each package's own text. To use "
            "one, set QUIZLOOP_LLM_BASE_URL, QUIZLOOP_LLM_MODEL and QUIZLOOP_LLM_API_KEY."
        )
    results = [_works(endpoint, played, settings) for endpoint, played in roles.items()]
    if not all(results):
        raise SystemExit(1)


@command.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def prompts(folder: Path) -> None:
    """Copy the built-in prompts into FOLDER, to read or change. Files already there are kept."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for prompt in sorted(BUILT_IN.glob("*.md")):
            copy = folder / prompt.name
            if not (kept := copy.exists()):
                copy.write_bytes(prompt.read_bytes())
            click.echo(f"{'kept ' if kept else 'wrote'} {copy}")
    except OSError as error:
        raise click.ClickException(f"Cannot write to {folder}: {error.strerror}.") from None
    click.echo(f"To use them, set QUIZLOOP_LLM_PROMPTS_DIR={folder.absolute()}")


def _works(endpoint: ModelEndpoint | None, roles: list[ModelRole], settings: LlmSettings) -> bool:
    click.echo(f"{', '.join(roles)}: ", nl=False)
    if endpoint is None:
        click.echo("no model")
        return True
    click.echo(f"{endpoint.model} at {endpoint.host}")
    calls: list[CallRecord] = []
    model = Model(roles[0], endpoint, settings, calls.append)
    for sample in (sample for role in roles for sample in SAMPLES[role]):
        click.echo(f"  {sample.prompt}: ", nl=False)
        try:
            model.ask(*sample)
        except ModelFault as fault:
            click.echo(f"FAILED ({fault.kind}). {fault}")
            return False
        call = calls[-1]
        tokens = f", {call.prompt_tokens} tokens in and {call.completion_tokens} out"
        click.echo(
            f"OK. {call.model} answered in {call.seconds:.1f} s"
            f"{tokens if call.prompt_tokens else ''}."
        )
    return True
