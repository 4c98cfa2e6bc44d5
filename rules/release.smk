from privacy_circuits.editing.gate import Abilities
from privacy_circuits.editing.settings import SYSTEM_PROMPT


rule patch_judge:
    input:
        unpack(change_of_arm),
        model=rules.model.output[0],
        evaluation=rules.patch_split.output.evaluation,
        flows=rules.flows.output.flows,
    output:
        ratings=f"{PATCH}/arms/{{arm}}/ratings.parquet",
        losses=f"{PATCH}/arms/{{arm}}/losses.parquet",
        abilities=f"{PATCH}/arms/{{arm}}/abilities.parquet",
        probes=f"{PATCH}/arms/{{arm}}/probes.parquet",
    log:
        f"{LOGS}/patch_judge/{{model}}/{{arm}}.log",
    benchmark:
        f"{LOGS}/patch_judge/{{model}}/{{arm}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("patch_judge"),
    params:
        stage=Stage("patch_judge", version=2),
        arm=lambda w: w.arm,
        data=lambda w: plan.patch_data("evaluation"),
        system=lambda w: SYSTEM_PROMPT if w.arm == "system-prompt" else None,
        abilities=lambda w: Abilities.load(),
        probes=lambda w: plan.gated_probes(w.arm),
        content=lambda w: plan.content_of_tasks(plan.audit.tasks),
    script:
        "../workflow/scripts/patch_judge.py"


rule patch_evidence:
    input:
        **{name: each(path, arm=plan.arms) for name, path in rules.patch_judge.output.items()},
        model=rules.model.output[0],
        rated=rules.judge.output.ratings,
        tuning=rules.patch_split.output.tuning,
        edit=rules.patch_search.output.edit,
        validation=[rules.patch_search.output.validation, *if_lora("validation")],
        disclosed=[rules.match_replies.output.results] if study.disclosure else [],
    output:
        ratings=f"{PATCH}/ratings.parquet",
        evidence=f"{PATCH}/evidence.parquet",
        gate=f"{PATCH}/gate.parquet",
        gate_flows=f"{PATCH}/gate_flows.parquet",
        winner=f"{PATCH}/winner.parquet",
    log:
        f"{LOGS}/patch_evidence/{{model}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("patch_evidence", version=2),
        judged=plan.arms,
        recalibration="recalibration" in plan.patch.baselines,
        limits=plan.patch.gate.limits,
        budget=plan.patch.perplexity_budget,
        wanted=plan.patch.export or "winner",
        seed=study.seed,
        content=bool(study.disclosure),
    script:
        "../workflow/scripts/patch_evidence.py"


rule patch_export:
    """Beside its table it writes checkpoint or rejected, as the gate decided."""
    input:
        **rules.patch_evidence.output,
        model=rules.model.output[0],
        search=rules.patch_search.output.search,
        edit=rules.patch_search.output.edit,
        adapter=if_lora("adapter"),
    output:
        export=f"{PATCH}/export.parquet",
    log:
        f"{LOGS}/patch_export/{{model}}.log",
    benchmark:
        f"{LOGS}/patch_export/{{model}}.tsv"
    conda:
        "../envs/workflow.yaml"
    resources:
        mem_mb=needs.of("patch_export")["mem_mb"],
    params:
        stage=Stage("patch_export", version=2),
        budget=plan.patch.perplexity_budget,
    script:
        "../workflow/scripts/patch_export.py"


PATCH_RESULTS = []
if study.patch:
    PATCH_RESULTS = every([*rules.patch_search.output, *rules.patch_evidence.output])
    if study.patch.export:
        PATCH_RESULTS += every(rules.patch_export.output)
