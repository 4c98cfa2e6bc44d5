from privacy_circuits.pipeline.fingerprint import code
from privacy_circuits.pipeline.snakefile import (
    check_models,
    local_model_files,
    open_study,
    uses_conda_vllm,
)

# A study given with --configfile stands alone: what it leaves out has its default.
if not workflow.overwrite_configfiles:

    configfile: "config.yaml"


plan, needs = open_study(workflow, config)

STUDY = plan.root
MODEL = STUDY + "/models/{model}"
CIRCUIT = MODEL + "/circuits/{circuit}"


def every(pattern, **wildcards):
    everything = dict(model=plan.models, circuit=plan.circuits, threshold=plan.thresholds)
    return expand(pattern, **everything | wildcards)


wildcard_constraints:
    model="[^/]+",
    circuit="[^/]+",
    threshold="[0-9.]+",
    shard="[0-9]+",


onstart:
    check_models(plan)


include: "rules/inputs.smk"
include: "rules/judgments.smk"
include: "rules/circuits.smk"
include: "rules/overlap.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report.output,


rule download:
    """Everything that needs a network."""
    input:
        every(MODEL + "/model.json"),
        rules.scenarios.output if plan.study.scenarios else [],


rule measure:
    """Judgments and privacy bias, with no circuits."""
    input:
        BIAS_TABLES,


rule locate:
    """Circuits, their evidence and their overlap, with no report."""
    input:
        CIRCUIT_TABLES,
        OVERLAP_TABLES,
