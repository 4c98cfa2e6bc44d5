"""The stages that may need a network: pinning a model, and reading the scenarios."""

from dataclasses import replace

from privacy_circuits.flows.scenarios import Scenarios, flows_of
from privacy_circuits.models.hub import pin_model
from privacy_circuits.models.served import ServedModel
from privacy_circuits.pipeline.job import Job
from privacy_circuits.tables import write_text


def pin(
    job: Job,
    location: tuple[str, str | None, str | None],
    dtype: str,
    system: str | None,
    served: ServedModel | None,
) -> None:
    """Download a model if need be and record its exact revision, or what its server offers."""
    if served:
        from privacy_circuits.elicitation.support import with_support

        write_text(job.output[0], with_support(served, job.compute.requests).to_json())
    else:
        write_text(
            job.output[0], replace(pin_model(*location), dtype=dtype, system=system).to_json()
        )


def write_scenarios(job: Job, read: Scenarios) -> None:
    """Store the study's flows, with their norms and notes."""
    job.write(scenarios=read.open().table())


def write_flows(job: Job, read: Scenarios) -> None:
    """Store the flows without their norms, so that a new norm reruns no model that only reads."""
    job.write(flows=flows_of(read.open().table()))
