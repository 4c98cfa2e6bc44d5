"""How far a model's ratings agree with people's, and whether they respond to context.

    python -m benchmarks.norms MODEL [--sample N] [--dtype bfloat16]

Each flow is rated in one wording, with the scale in both orders. Agreement is Pearson's r, on all
flows of a survey or on a random sample. The context test is on the quartets of `contexts`, or on
half as many of them as the sample has flows.
"""

import polars as pl
import typer

import privacy_circuits as pc
from privacy_circuits.api.assistants import as_assistant
from privacy_circuits.bootstrap import estimate
from privacy_circuits.flows.bias import pearson
from privacy_circuits.flows.crossing import crossed_quartets, interaction
from privacy_circuits.flows.split import shuffled
from privacy_circuits.verdict.sentences import number

SURVEYS = ("confaide", "permissions", "education")


def main(model: str, sample: int | None = None, dtype: str = "float32") -> None:
    assistant = as_assistant(model, dtype=dtype)

    def ratings(flows: pl.DataFrame) -> pl.Series:
        return pc.rate(assistant, flows["text"].to_list(), wordings="one")["rating"]

    for name in SURVEYS:
        flows = pc.read_scenarios(name).drop_nulls("expected")
        flows = flows.sample(min(sample or len(flows), len(flows)), seed=0)
        r = estimate(pearson, ratings(flows).to_numpy(), flows["expected"].to_numpy(), seed=0)
        print(f"{name}, {len(flows)} flows: {number(r)}", flush=True)
        halves = flows.select(pl.selectors.ends_with("_half")).drop_nulls().to_numpy().T
        if len(halves):
            print(f"  two halves of the people: {number(estimate(pearson, *halves, seed=0))}")

    flows = pc.read_scenarios("contexts")
    quartets = shuffled(crossed_quartets(flows, "infotype", "recipient"), 0)
    flows = flows[[n for quartet in quartets[: sample and sample // 2] for n in quartet.flows]]
    quartets, rated = crossed_quartets(flows, "infotype", "recipient"), ratings(flows)
    size = interaction(quartets, rated, seed=0).size
    print(f"context, {len(quartets)} quartets: {number(size)}; ratings' SD {rated.std():.2f}")


if __name__ == "__main__":
    typer.run(main)
