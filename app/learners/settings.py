from engines.evidence import EvidenceRules
from engines.mastery import MasteryRules
from engines.recommendation import RecommendationRules

SECTIONS = (EvidenceRules, MasteryRules, RecommendationRules)
