"""Times each stage of a small study on idle cores, and again beside a busy process for each core.

python -m benchmarks.busy
"""

import os
import subprocess
import sys
from contextlib import ExitStack

import privacy_circuits as pc  # before torch, which reads how its threads wait as it is imported

# isort: split
from benchmarks.harness import MODEL, best_seconds, hardware
from benchmarks.recipe import Recipe
from privacy_circuits.pipeline.plan import Plan

CONFIG = {
    "scenarios": "builtin",
    "wordings": "one",
    "circuits": ["contrast-use"],
    "pairs": {"max_discovery": 8, "max_validation": 4, "max_evaluation": 4, "min_gap": 0},
    "choice": {"refinement_steps": 10},
    "queries": [{"name": "q", "fit_steps": 4, "candidates": 0}],
    "patch": {"steps": 4, "background": []},
}


def main() -> None:
    stages = Recipe(pc.load_network(MODEL, dtype="bfloat16"), Plan(CONFIG)).stages()
    idle = {rule: best_seconds(stage, 1) for rule, stage in stages.items()}
    print(hardware())
    with ExitStack() as others:
        for _ in os.sched_getaffinity(0):
            others.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        for rule, stage in stages.items():
            ratio = best_seconds(stage, 1) / idle[rule]
            print(f"{rule:14}{idle[rule]:6.1f} s idle, and {ratio:.1f} times that when busy")


if __name__ == "__main__":
    main()
