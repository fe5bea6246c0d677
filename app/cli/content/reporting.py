"""Shows what sweeps and trials have found."""

import click

from app.cli.common import org_option, print_json, reading
from app.cli.content.options import course_option, cursor_option
from app.core.paging import page_of
from app.features.evolution import reports
from app.features.evolution.schemas import (
    ContentAnalyticsSchema,
    RevisionEffectSchema,
    ShortageSchema,
    TrialSchema,
)


@click.command()
@course_option
@cursor_option
@org_option
def analytics(org: str | None, **query: str | None) -> None:
    """Show each activity's figures and verdict."""
    with reading(org) as (db, actor):
        print_json(page_of(ContentAnalyticsSchema)().dump(reports.list_analytics(db, actor, query)))


@click.command()
@course_option
@cursor_option
@org_option
def shortages(org: str | None, **query: str | None) -> None:
    """Show the skills that lack questions or lessons."""
    with reading(org) as (db, actor):
        print_json(page_of(ShortageSchema)().dump(reports.list_shortages(db, actor, query)))


@click.command()
@course_option
@cursor_option
@org_option
def effects(org: str | None, **query: str | None) -> None:
    """Show the dropout before and after each revision that had no trial."""
    with reading(org) as (db, actor):
        page = reports.list_revision_effects(db, actor, query)
        print_json(page_of(RevisionEffectSchema)().dump(page))


@click.command()
@course_option
@cursor_option
@org_option
def trials(org: str | None, **query: str | None) -> None:
    """Show the trials of revisions, with their figures and verdicts."""
    with reading(org) as (db, actor):
        print_json(page_of(TrialSchema)().dump(reports.list_trials(db, actor, query)))
