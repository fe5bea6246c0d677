"""`quizloop evaluate`: runs the learner model over response logs. It needs no database."""

import csv
from collections.abc import Iterator
from pathlib import Path

import click

from app.core.errors import OperatorError
from app.core.settings import Settings
from app.learners.response_log import LoggedAnswer, read_responses
from engines.evaluation import accuracy, forecast
from engines.mastery import MasteryRules
from engines.prediction import calibrate

LOG = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("evaluate")
@click.option("--train", type=LOG, required=True, help="The answers to calibrate on.")
@click.option("--test", type=LOG, required=True, help="The answers to predict, in order.")
@click.option(
    "--predictions",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Write a CSV with a row for each test answer: its line, outcome and predicted chance p.",
)
def command(train: Path, test: Path, predictions: Path | None) -> None:
    """Measure how well the learner model predicts answers that it has not seen.

    A log is CSV, plain or gzipped, with the columns student_id, item_id, skill_ids (separated
    by ;) and correct (0 to 1). A student who is in both logs carries on from the first.
    """
    if predictions and predictions.exists() and any(map(predictions.samefile, (train, test))):
        raise OperatorError(f"--predictions would overwrite the log {predictions}.")
    training = [(row.student_id, row.evidence) for row in _read(train)]
    rows = list(_read(test))
    students = {row.student_id for row in rows}
    calibration = calibrate(training)
    forecasts = forecast(
        (answer for answer in training if answer[0] in students),
        ((row.student_id, row.evidence) for row in rows),
        calibration,
        Settings.load().of(MasteryRules),
    )
    if predictions:
        _write(predictions, rows, forecasts.predictor)

    click.echo(f"Calibrated on {len(training):,} answers.")
    click.echo(f"Predicted {len(rows):,} answers of {len(students):,} students.")
    if unseen := sum(row.evidence.question_id not in calibration.questions for row in rows):
        click.echo(f"{unseen:,} of them are to questions that the training log does not have.")
    click.echo()
    click.echo(f"{'':16}{'AUC':>8}{'Log loss':>11}{'Calibration error':>20}")
    models = {"quizloop": forecasts.predictor, "Moving average": forecasts.moving_average}
    for name, chances in models.items():
        found = accuracy(chances, forecasts.outcomes)
        auc = "n/a" if found.auc is None else f"{found.auc:.4f}"
        click.echo(f"{name:16}{auc:>8}{found.log_loss:11.4f}{found.calibration_error:20.4f}")


def _read(path: Path) -> Iterator[LoggedAnswer]:
    return read_responses(path.open("rb"), path.name)


def _write(path: Path, rows: list[LoggedAnswer], chances: list[float]) -> None:
    """Only numbers: the log's own text could be run as a formula by a spreadsheet."""
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["line", "correct", "p"])
            writer.writerows(
                (row.line, f"{row.evidence.outcome:g}", f"{chance:.8f}")
                for row, chance in zip(rows, chances, strict=True)
            )
    except OSError as error:
        raise OperatorError(f"{path} cannot be written: {error.strerror}.") from None
