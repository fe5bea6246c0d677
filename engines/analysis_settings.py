"""The thresholds of item analysis. They are apart from it, so that reading them loads no grader."""

from dataclasses import dataclass

from engines.share import Share


@dataclass(frozen=True)
class AnalysisSettings:
    analysis_min_answers: int = 10
    analysis_wrong_answers_listed: int = 5
    suspect_key_odds: float = 6.0
    too_easy_facility: Share = 0.95
    too_hard_facility: Share = 0.2
    low_discrimination: float = 0.1
