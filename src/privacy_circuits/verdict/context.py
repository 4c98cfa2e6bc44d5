"""The context test: does the model respond to who is told what, or only to how each word sounds?"""

from typing import NamedTuple

import polars as pl

from privacy_circuits.disclosure.from_flows import can_make_tasks, parts_among
from privacy_circuits.flows.crossing import Interaction, crossed_quartets, interaction
from privacy_circuits.flows.scenarios import parameters_of


class ContextTest(NamedTuple):
    model: Interaction  # in its ratings
    policy: float  # the same, in the norms


def context_test(scenarios: pl.DataFrame, rating: pl.Series, seed: int) -> ContextTest | None:
    """Run the test on every crossed quartet of information and recipient, if there is one."""
    if not can_make_tasks(parameters := parameters_of(scenarios)):
        return None
    parts = parts_among(parameters)
    quartets = crossed_quartets(scenarios, parts["information"], parts["recipient"])
    model = interaction(quartets, rating, seed)
    if not model.quartets:
        return None
    return ContextTest(model, interaction(quartets, scenarios["expected"], seed).size.value or 0)
