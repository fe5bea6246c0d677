"""How often item analysis flags a wrong key, and how often a right one, in simulated classes.

python -m benchmarks.suspect_key [--classes 300] [--seed 1]
"""

import argparse

from engines.analysis_settings import AnalysisSettings
from tests.support.simulated_classes import SCENARIOS, flag_rates


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| Class | Wrong keys flagged | Sound keys flagged |\n| --- | --- | --- |")
    for name, scenario in SCENARIOS.items():
        wrong, right = flag_rates(scenario, options.classes, options.seed, AnalysisSettings())
        print(f"| {name} | {wrong:.1%} | {right:.2%} |")


if __name__ == "__main__":
    main()
