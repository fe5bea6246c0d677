from dataclasses import dataclass

from engines.item_analysis import AnalysisSettings


@dataclass(frozen=True)
class RegradeSettings:
    # A regrade sizes its pieces to take about this long. On SQLite, live work waits for one piece.
    regrade_piece_seconds: float = 0.15
    regrade_largest_piece: int = 500


SECTIONS = (AnalysisSettings, RegradeSettings)
