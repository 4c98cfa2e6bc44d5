"""The stages that may need a network: pinning a model, and reading the scenarios."""

from dataclasses import replace

from privacy_circuits.config import Scenarios
from privacy_circuits.flows.scenarios import flows_of, read_scenarios
from privacy_circuits.models.hub import pin_model
from privacy_circuits.pipeline.job import Job, Stage, setting
from privacy_circuits.pipeline.plan import Location
from privacy_circuits.tables import write_text


class PinModel(Stage):
    location: Location = setting(lambda plan, w: plan.model_location(w.model))
    dtype: str = setting(lambda plan, w: plan.models[w.model].dtype)

    def run(self, job: Job) -> None:
        write_text(job.output[0], replace(pin_model(*self.location), dtype=self.dtype).to_json())


class ReadScenarios(Stage):
    read: Scenarios | None = setting(lambda plan, w: plan.study.scenarios)
    content: str = setting(lambda plan, w: plan.scenarios_content)

    def run(self, job: Job) -> None:
        job.write(scenarios=read_scenarios(**dict(self.read or {})))


class ReadFlows(Stage):
    """The scenarios without their norms, so that a new norm reruns no model that only reads."""

    read: dict = setting(lambda plan, w: plan.flows_source)
    content: str = setting(lambda plan, w: plan.flows_content)

    def run(self, job: Job) -> None:
        job.write(flows=flows_of(read_scenarios(**self.read)))
