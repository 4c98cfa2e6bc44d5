from privacy_circuits.pipeline.stages.patch import (
    ChooseTargets,
    CompareArms,
    Export,
    FitLora,
    JudgeArm,
    SearchPatch,
    SplitFlows,
)

PATCH = MODEL + "/patch"


rule patch_split:
    """Evaluation flows get a file of their own, which no rule that fits or searches reads."""
    input:
        scenarios=rules.scenarios.output.scenarios,
    output:
        tuning=STUDY + "/patch/tuning.parquet",
        evaluation=STUDY + "/patch/evaluation.parquet",
    log:
        LOGS + "/patch_split.log",
    params:
        **stage(SplitFlows),
    script:
        "../workflow/scripts/stage.py"


rule patch_targets:
    input:
        model=MODEL + "/model.json",
        scores=expand(rules.score.output.scores, task=plan.patch_tasks, allow_missing=True),
    output:
        targets=PATCH + "/targets.parquet",
    log:
        LOGS + "/patch_targets/{model}.log",
    params:
        **stage(ChooseTargets),
    script:
        "../workflow/scripts/stage.py"


rule patch_search:
    input:
        model=MODEL + "/model.json",
        tuning=rules.patch_split.output.tuning,
        targets=rules.patch_targets.output.targets,
    output:
        search=PATCH + "/search.parquet",
        edit=PATCH + "/edit.parquet",
        random_edit=PATCH + "/random_edit.parquet",
    log:
        LOGS + "/patch_search/{model}.log",
    benchmark:
        LOGS + "/patch_search/{model}.tsv"
    threads: needs.threads
    resources:
        **needs.of("patch_search"),
    params:
        **stage(SearchPatch),
    script:
        "../workflow/scripts/stage.py"


rule patch_lora:
    input:
        model=MODEL + "/model.json",
        tuning=rules.patch_split.output.tuning,
    output:
        adapter=directory(PATCH + "/lora"),
    log:
        LOGS + "/patch_lora/{model}.log",
    benchmark:
        LOGS + "/patch_lora/{model}.tsv"
    threads: needs.threads
    resources:
        **needs.of("patch_lora"),
    params:
        **stage(FitLora),
    script:
        "../workflow/scripts/stage.py"


def change_of_arm(wildcards):
    changes = {
        "patch": {"edit": rules.patch_search.output.edit},
        "random": {"edit": rules.patch_search.output.random_edit},
        "lora": {"adapter": rules.patch_lora.output.adapter},
    }
    change = changes.get(wildcards.arm, {})
    return {name: path.format(model=wildcards.model) for name, path in change.items()}


rule patch_judge:
    input:
        unpack(change_of_arm),
        model=MODEL + "/model.json",
        evaluation=rules.patch_split.output.evaluation,
    output:
        ratings=PATCH + "/arms/{arm}/ratings.parquet",
        losses=PATCH + "/arms/{arm}/losses.parquet",
    log:
        LOGS + "/patch_judge/{model}/{arm}.log",
    benchmark:
        LOGS + "/patch_judge/{model}/{arm}.tsv"
    threads: needs.threads
    resources:
        **needs.of("patch_judge"),
    params:
        **stage(JudgeArm),
    script:
        "../workflow/scripts/stage.py"


rule patch_evidence:
    input:
        model=MODEL + "/model.json",
        bias=rules.bias.output.bias,
        tuning=rules.patch_split.output.tuning,
        ratings=expand(rules.patch_judge.output.ratings, arm=plan.arms, allow_missing=True),
        losses=expand(rules.patch_judge.output.losses, arm=plan.arms, allow_missing=True),
    output:
        ratings=PATCH + "/ratings.parquet",
        evidence=PATCH + "/evidence.parquet",
    log:
        LOGS + "/patch_evidence/{model}.log",
    params:
        **stage(CompareArms),
    script:
        "../workflow/scripts/stage.py"


rule patch_export:
    input:
        model=MODEL + "/model.json",
        tuning=rules.patch_split.output.tuning,
        search=rules.patch_search.output.search,
        edit=rules.patch_search.output.edit,
        evidence=rules.patch_evidence.output.evidence,
    output:
        checkpoint=directory(PATCH + "/checkpoint"),
    log:
        LOGS + "/patch_export/{model}.log",
    benchmark:
        LOGS + "/patch_export/{model}.tsv"
    resources:
        mem_mb=needs.of("patch_export")["mem_mb"],
    params:
        **stage(Export),
    script:
        "../workflow/scripts/stage.py"


PATCH_RESULTS = []
if plan.study.patch:
    PATCH_RESULTS = every([*rules.patch_search.output, *rules.patch_evidence.output])
    if plan.study.patch.export:
        PATCH_RESULTS += every(rules.patch_export.output)
