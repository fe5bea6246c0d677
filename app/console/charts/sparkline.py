"""Mastery over time, small enough for a table's cell."""

from collections.abc import Iterable, Sequence

from flask_babel import gettext
from markupsafe import Markup

from app.console.charts.levels import percent
from engines.learner import MasteryUpdate

_WIDTH, _HEIGHT, _MARGIN = 120, 36, 4


def trails(updates: Iterable[MasteryUpdate]) -> dict[str, list[float]]:
    """Each skill's mastery after each update, from when there was enough evidence to show it."""
    lines: dict[str, list[float]] = {}
    for update in updates:
        if update.is_known:
            lines.setdefault(update.skill_id, []).append(update.after)
    return lines


def sparkline(history: Sequence[float], mastered_at: float) -> Markup:
    """Draw masteries, oldest first. The scale is always 0 to 1, so that lines can be compared."""
    if len(history) < 2:
        return Markup()
    step = (_WIDTH - 2 * _MARGIN) / (len(history) - 1)
    points = [(round(_MARGIN + n * step, 1), _y(mastery)) for n, mastery in enumerate(history)]
    label = gettext(
        "Mastery went from %(first)s to %(last)s",
        first=f"{percent(history[0])}%",
        last=f"{percent(history[-1])}%",
    )
    return Markup(
        '<svg class="sparkline" role="img" aria-label="{}" width="{}" height="{}">'
        '<path d="M0 {}h{}"/><polyline points="{}"/><circle cx="{}" cy="{}" r="3"/></svg>'
    ).format(
        label,
        _WIDTH,
        _HEIGHT,
        _y(mastered_at),
        _WIDTH,
        " ".join(f"{x},{y}" for x, y in points),
        *points[-1],
    )


def _y(mastery: float) -> float:
    return round(_MARGIN + (1 - mastery) * (_HEIGHT - 2 * _MARGIN), 1)
