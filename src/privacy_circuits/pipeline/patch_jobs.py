"""Builds what the patch rules' model jobs share from their settings."""

import polars as pl

from privacy_circuits.editing.fit import Fit
from privacy_circuits.editing.material import FIT, PART, read_passages
from privacy_circuits.editing.trial import Trial
from privacy_circuits.elicitation.choose import stop_tokens
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.job import Job


def make_fit(job: Job, prompter: Prompter) -> Fit:
    return Fit(
        prompter,
        Wordings(**job.settings["fit_wordings"]),
        job.settings["asking"]["option_order"],
        job.read("tuning").filter(pl.col(PART) == FIT),
        read_passages(job.settings["text"]["name"])[FIT],
        **job.settings["fit"],
    )


def make_trial(job: Job, prompter: Prompter, part: str) -> Trial:
    return Trial(
        prompter,
        Memory(job.model.shape, job.dtype),
        stop_tokens(job.model.folder(), prompter),
        job.compute["batch_tokens"],
        job.settings["asking"],
        Wordings(**job.settings["wordings"]),
        read_passages(job.settings["text"]["name"])[part],
    )
