from privacy_circuits.pipeline.fingerprint import code
from privacy_circuits.pipeline.snakefile import (
    check_models,
    check_yaml,
    limit_model_jobs,
    local_model_files,
    open_study,
    uses_conda_vllm,
)

check_yaml(*workflow.overwrite_configfiles or ["config.yaml"])

# A study given with --configfile stands alone: what it leaves out has its default.
if not workflow.overwrite_configfiles:

    configfile: "config.yaml"


plan, patch, queries, needs = open_study(workflow, config)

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
    arm="[a-z-]+",
    queries="[^/]+",


onstart:
    check_models(plan)


include: "rules/inputs.smk"
include: "rules/judgments.smk"
include: "rules/circuits.smk"
include: "rules/overlap.smk"
include: "rules/patch.smk"
include: "rules/queries.smk"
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
        every(rules.download_saes.output) if queries.saes.releases else [],


rule measure:
    """Judgments and privacy bias, with no circuits."""
    input:
        BIAS_TABLES,


rule locate:
    """Circuits, their evidence and their overlap, with no report."""
    input:
        CIRCUIT_TABLES,
        OVERLAP_TABLES,


rule patch:
    """The patch, its evidence and its checkpoint, with no report."""
    input:
        PATCH_RESULTS,


rule explain_queries:
    """Query circuits and their features, with no report."""
    input:
        QUERY_TABLES,
