from privacy_circuits.pipeline.snakefile import Run

this = Run(workflow, config)
plan, needs, stage = this.plan, this.needs, this.stage

STUDY = plan.root
MODEL = STUDY + "/models/{model}"
TASK = MODEL + "/circuits/{task}"
LOGS = STUDY + "/logs"


def every(pattern, **wildcards):
    everything = dict(model=plan.models, task=plan.tasks, threshold=plan.thresholds)
    return expand(pattern, **everything | wildcards)


wildcard_constraints:
    model="[^/]+",
    task="[^/]+",
    threshold="[0-9.]+",
    shard="[0-9]+",
    arm="[a-z-]+",
    queries="[^/]+",


onstart:
    this.start()
    this.import_ahead()


onsuccess:
    this.mark_outdated()


include: "rules/inputs.smk"
include: "rules/judgments.smk"
include: "rules/circuits.smk"
include: "rules/choice.smk"
include: "rules/overlap.smk"
include: "rules/patch.smk"
include: "rules/disclosure.smk"
include: "rules/release.smk"
include: "rules/queries.smk"
include: "rules/report.smk"


this.watch_rules()


rule all:
    default_target: True
    input:
        rules.report.output,


rule download:
    """Everything that needs a network."""
    input:
        every(MODEL + "/model.json"),
        [*rules.scenarios.output, *rules.flows.output] if plan.study.scenarios else [],
        rules.disclosure_tasks.output if plan.study.disclosure else [],
        rules.patch_split.output if plan.study.patch else [],
        every(rules.download_saes.output) if plan.saes.releases else [],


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


rule disclosure:
    """What each arm discloses, with no report."""
    input:
        DISCLOSURE_TABLES,


rule explain_queries:
    """Query circuits and their features, with no report."""
    input:
        QUERY_TABLES,
