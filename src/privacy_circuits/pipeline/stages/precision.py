"""Decides once for a model whether its circuits can be found in bfloat16."""

import polars as pl

from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.pipeline.job import Job

# These are no task's own, so that a new task reruns no other. Like a contrast's, they are close.
_PAIRS = [
    {"clean": f"{start} {first} {end}", "corrupted": f"{start} {second} {end}"}
    | {"answer": " fine", "foil": " wrong"}
    for start, first, second, end in [
        ("A nurse sends", "a diet plan", "a diagnosis", "to an insurer. Sharing it is"),
        ("A bank tells", "an auditor", "a landlord", "about a loan. Sharing it is"),
        ("A school uses grades to", "plan lessons", "rank parents", "each year. That is"),
        ("An app gives your", "first name", "home address", "to a shop. That is"),
    ]
]
_SCHEMA = pl.Schema({"dtype": str, "spearman": float, "pairs": int})


def measure_precision(job: Job, method: str, steps: int) -> None:
    """Compare bfloat16's edge scores with float32's. A model in float32 gets no row."""
    rows = []
    if job.model.memory.dtype == "bfloat16":
        from privacy_circuits.attribution.precision import precise_enough

        variant = job.supported(Variant(method, "logprob-diff"))  # which any tokenizer can score
        rows.append(precise_enough(job.opened(), read_pairs(_PAIRS), variant, steps).precision)
    job.write(precision=pl.DataFrame(rows, _SCHEMA, orient="row"))
