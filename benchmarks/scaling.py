"""The whole workflow on a tenth of the 6,912 smart-home flows and on all, with a tiny model.

    python -m benchmarks.scaling

Prints each rule's processor time and peak memory, start-up included, as sampled while it runs.
"""

import re
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from privacy_circuits import read_scenarios
from tests import tiny
from tests.studies import Checkout


def measure(folder: Path, share: float) -> dict[str, tuple[float, float]]:
    model, flows = tiny.save(folder / "tiny"), read_scenarios("smart-home")
    flows = flows.head(round(share * len(flows)))
    norms = np.random.default_rng(0).integers(-100, 101, len(flows))  # so that bias is measured
    flows.with_columns(expected=norms).write_csv(folder / "home.csv")
    circuits = ["question-transmission", "question-recipient"]
    checkout = Checkout.create(
        folder, model, scenarios="home.csv", circuits=circuits, pairs={}, compute={}
    )
    process, jobs = checkout.start("--cores", "1", "--quiet", "all", TQDM_DISABLE="1"), {}
    while process.poll() is None:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                if script := re.search(r"\.(\w+)\.py$", " ".join(child.cmdline())):
                    peak = max(child.memory_info().rss, jobs.get((script[1], child.pid), (0, 0))[1])
                    jobs[script[1], child.pid] = sum(child.cpu_times()[:2]), peak
        time.sleep(0.1)
    assert process.returncode == 0, process.communicate()[0]
    rules = defaultdict(lambda: (0, 0))
    for (rule, _), (seconds, peak) in jobs.items():
        rules[rule] = rules[rule][0] + seconds, max(rules[rule][1], peak / 1e6)
    return rules


def main() -> None:
    with tempfile.TemporaryDirectory() as tenth, tempfile.TemporaryDirectory() as whole:
        small, large = measure(Path(tenth), 0.1), measure(Path(whole), 1)
    for rule in large:
        (time_a, peak_a), (time_b, peak_b) = small[rule], large[rule]
        print(f"{rule:14}{time_a:6.1f} →{time_b:6.1f} s {peak_a:6.0f} →{peak_b:6.0f} MB")


if __name__ == "__main__":
    main()
