from dataclasses import dataclass

from engines.item_analysis import AnalysisSettings


@dataclass(frozen=True)
class RegradeSettings:
    # The CPU time that a regrade aims at for one piece. On SQLite, live work waits for a piece.
    regrade_piece_seconds: float = 0.08
    regrade_largest_piece: int = 500


SECTIONS = (AnalysisSettings, RegradeSettings)
