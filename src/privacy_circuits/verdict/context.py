"""The context test: does the model respond to who is told what, or only to how each word sounds?"""

from typing import NamedTuple

import polars as pl

from privacy_circuits.disclosure.from_flows import information_quartets
from privacy_circuits.flows.crossing import Interaction, interaction


class ContextTest(NamedTuple):
    model: Interaction  # in its ratings
    policy: float  # the same, in the norms


def context_test(scenarios: pl.DataFrame, rating: pl.Series, seed: int) -> ContextTest | None:
    """Run the test on every crossed quartet of information and recipient, if there is one."""
    quartets = information_quartets(scenarios)
    model = interaction(quartets, rating, seed)
    if not model.quartets:
        return None
    return ContextTest(model, interaction(quartets, scenarios["expected"], seed).size.value or 0)
