"""Mastery over time, small enough for a table's cell."""

from collections.abc import Sequence

from flask_babel import gettext
from markupsafe import Markup

from app.console.charts.levels import percent

_WIDTH, _HEIGHT, _MARGIN = 120, 36, 4


def sparkline(history: Sequence[float], mastered_at: float) -> Markup:
    """Oldest first. The scale is always 0 to 1, so that two lines can be compared by eye."""
    if not history:
        return Markup()
    step = (_WIDTH - 2 * _MARGIN) / max(len(history) - 1, 1)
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
