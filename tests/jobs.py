"""Runs the workflow's stages in this process, on tables in memory."""

from types import SimpleNamespace

from privacy_circuits.models.compute import Compute
from privacy_circuits.pipeline.job import Job
from privacy_circuits.resume import Shards


class MemoryJob(Job):
    def __init__(self, network, tables):
        self._network, self.tables, self.facts = network, tables, {}
        self.model = SimpleNamespace(shape=network.shape, memory=network.memory)
        self.compute = Compute(device=str(network.device))

    def read(self, name):
        return self.tables[name]

    def read_each(self, name):
        return iter([self.tables[name]] if name in self.tables else [])

    def write(self, **tables):
        self.tables.update(tables)

    def shards(self):
        return Shards()
