"""From flows to responses, ratings, stable labels and privacy bias."""

import polars as pl

from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.errors import warn
from privacy_circuits.flows import bias
from privacy_circuits.flows.votes import VoteRule, invalid_warning, to_ratings, vote
from privacy_circuits.flows.wordings import RatingProtocol, Wordings
from privacy_circuits.pipeline.job import Job


def elicit(
    job: Job, backend: str, protocol: RatingProtocol, wordings: Wordings, rows: tuple[int, int]
) -> None:
    """Ask the model every wording about some rows of the flows."""
    flows, elicitation = job.read("flows")[slice(*rows)], Elicitation(wordings, protocol)
    with job.assistant(backend) as assistant:
        elicitation.check(
            assistant, {t: f"Scenario {n}" for n, t in flows["scenario", "text"].rows()}
        )
        job.facts["chat"] = assistant.is_chat
        job.note_backend(assistant.description)
        job.write(responses=elicitation.run(assistant, flows, job.shards()))


def judge(job: Job, wordings: Wordings, rule: VoteRule, threshold: float) -> None:
    """Turn responses into ratings, and have the wordings vote on each flow's label."""
    ratings = to_ratings(pl.concat(job.read_each("responses")), wordings)
    if warning := invalid_warning(ratings):
        warn(f"{job.asked_model.source}: {warning}")
    job.write(ratings=ratings, judgments=vote(ratings, wordings, rule, threshold))


def measure_bias(job: Job, seed: int) -> None:
    """Set the model's ratings against the norms."""
    scenarios, judgments = job.read("scenarios"), job.read("judgments")
    table = bias.deviations(scenarios, judgments)
    job.write(bias=table, bias_summary=bias.summarise(table, job.read("ratings"), seed))
    job.write(bias_by_value=bias.by_parameter_value(scenarios, table, seed))
    job.write(vote_thresholds=bias.labels_by_threshold(judgments))
