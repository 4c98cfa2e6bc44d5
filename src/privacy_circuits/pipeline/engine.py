"""Loads a job's model for the engine, at most once, and only when it is first needed."""

from collections.abc import Callable
from functools import cache

from privacy_circuits.attribution.network import Network, load_network
from privacy_circuits.pipeline.job import Job


def lazy_network(job: Job, adapter: str | None = None) -> Callable[[], Network]:
    @cache
    def load() -> Network:
        network = load_network(
            job.model, dtype=job.dtype, device=job.compute["device"], adapter=adapter
        )
        job.facts |= {"dtype": job.dtype, "device": network.device.type}
        return network

    return load
