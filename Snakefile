# The study is config.yaml, with any --configfile and --config merged over it.


include: "rules/common.smk"


wildcard_constraints:
    model="[^/]+",
    task="[^/]+",
    threshold="[0-9.]+",
    shard="[0-9]+",
    material="flows|control|disclosure",
    arm="[a-z-]+",
    queries="[^/]+",
    ablation="[^/]+",


onstart:
    this.start()


onsuccess:
    this.finish()


include: "rules/inputs.smk"
include: "rules/judgments.smk"
include: "rules/probes.smk"
include: "rules/circuits.smk"
include: "rules/choice.smk"
include: "rules/overlap.smk"
include: "rules/ablation.smk"
include: "rules/patch.smk"
include: "rules/disclosure.smk"
include: "rules/release.smk"
include: "rules/queries.smk"
include: "rules/report.smk"


this.check_records()


rule all:
    default_target: True
    input:
        rules.report.output,


rule download:
    """Everything that needs a network."""
    input:
        every(rules.model.output),
        [*rules.scenarios.output, *rules.flows.output] if study.scenarios else [],
        rules.disclosure_tasks.output if study.disclosure else [],
        rules.patch_split.output if study.patch else [],
        every(rules.download_saes.output) if plan.saes.releases else [],


rule measure:
    """Judgments and privacy bias, with no circuits."""
    input:
        BIAS_TABLES,
        PROBE_TABLES,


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
