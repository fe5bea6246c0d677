"""Draws the race's summary: python -m benchmarks.race | python -m benchmarks.race_plot OUT.png"""

import json
import sys

import matplotlib.pyplot as plt

NAMES = {
    "quizloop": "quizloop, PostgreSQL and Redis",
    "embedded": "quizloop serve, SQLite",
    "dbos": "DBOS",
    "celery": "A Celery chain per submission",
}
PANELS = {
    "per_s": "Submissions finished a second",
    "ack_p99_ms": "The 202's 99th percentile, ms",
    "alone_ms": "One submission alone, ms",
}


def main():
    rows = [json.loads(line) for line in sys.stdin][::-1]
    names = [NAMES[row["stack"]] for row in rows]
    colours = ["#15776b" if name.startswith("quizloop") else "#9aa5a1" for name in names]
    figure, panels = plt.subplots(1, len(PANELS), figsize=(11, 2.2), sharey=True, layout="tight")
    for panel, (measure, title) in zip(panels, PANELS.items(), strict=True):
        bars = panel.barh(names, [row[measure] for row in rows], color=colours)
        panel.bar_label(bars, fmt="%.0f", padding=3)
        panel.set_title(title, fontsize=10, loc="left")
        panel.set_xticks([])
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(sys.argv[1], dpi=100)


if __name__ == "__main__":
    main()
