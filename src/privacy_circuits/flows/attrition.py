"""What the model's check leaves of a task's candidate pairs."""

import polars as pl

from privacy_circuits.flows.split import BOTH, DISCOVERY, EVALUATION, SEEN, VALIDATION


def attrition(drops: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """The first row counts the candidates, and the others add up to it."""
    counts = {"model disagrees": len(pairs.filter(kept=False))}
    sides = [DISCOVERY, *([VALIDATION] if VALIDATION in pairs["split"] else []), EVALUATION]
    sides += [SEEN] if SEEN in pairs["split"] else []
    for side in [BOTH] if BOTH in pairs["split"] else sides:
        counts[f"kept for {side}"] = len(pairs.filter(kept=True, split=side))
    return pl.concat([drops, pl.DataFrame({"step": list(counts), "pairs": list(counts.values())})])


def why_no_pairs(counts: pl.DataFrame) -> str:
    (_, candidates), *steps = counts.rows()
    if not candidates:
        return "no two scenarios differ in this parameter alone, in the way that the task needs"
    fates = ", ".join(f"{step}: {pairs:,}" for step, pairs in steps if pairs)
    return f"none of the {candidates:,} candidates is left for discovery ({fates})"
