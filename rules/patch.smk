PATCH = MODEL + "/patch"


rule patch_split:
    """Evaluation flows get a file of their own, which no rule that fits or searches reads."""
    input:
        scenarios=rules.scenarios.output.scenarios,
    output:
        tuning=STUDY + "/patch/tuning.parquet",
        evaluation=STUDY + "/patch/evaluation.parquet",
    params:
        settings=patch.split,
        code=code("patch_split"),
    script:
        "../workflow/scripts/patch_split.py"


rule patch_targets:
    input:
        model=MODEL + "/model.json",
        scores=expand(rules.score.output.scores, circuit=patch.circuits, allow_missing=True),
    output:
        targets=PATCH + "/targets.parquet",
    params:
        settings=patch.targets,
        code=code("patch_targets"),
    script:
        "../workflow/scripts/patch_targets.py"


rule patch_search:
    input:
        model=MODEL + "/model.json",
        tuning=rules.patch_split.output.tuning,
        targets=rules.patch_targets.output.targets,
    output:
        search=PATCH + "/search.parquet",
        edit=PATCH + "/edit.parquet",
        random_edit=PATCH + "/random_edit.parquet",
    threads: needs.threads
    resources:
        **needs.of("patch_search"),
    params:
        settings=patch.search,
        code=code("patch_search"),
    script:
        "../workflow/scripts/patch_search.py"


rule patch_lora:
    input:
        model=MODEL + "/model.json",
        tuning=rules.patch_split.output.tuning,
    output:
        adapter=directory(PATCH + "/lora"),
    threads: needs.threads
    resources:
        **needs.of("patch_lora"),
    params:
        settings=patch.fitting,
        code=code("patch_lora"),
    script:
        "../workflow/scripts/patch_lora.py"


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
    threads: needs.threads
    resources:
        **needs.of("patch_judge"),
    params:
        settings=patch.judge,
        code=code("patch_judge"),
    script:
        "../workflow/scripts/patch_judge.py"


rule patch_evidence:
    input:
        model=MODEL + "/model.json",
        bias=rules.bias.output.bias,
        tuning=rules.patch_split.output.tuning,
        ratings=expand(rules.patch_judge.output.ratings, arm=patch.arms, allow_missing=True),
        losses=expand(rules.patch_judge.output.losses, arm=patch.arms, allow_missing=True),
    output:
        ratings=PATCH + "/ratings.parquet",
        evidence=PATCH + "/evidence.parquet",
    params:
        settings=patch.evidence,
        code=code("patch_evidence"),
    script:
        "../workflow/scripts/patch_evidence.py"


rule patch_export:
    input:
        model=MODEL + "/model.json",
        tuning=rules.patch_split.output.tuning,
        search=rules.patch_search.output.search,
        edit=rules.patch_search.output.edit,
        evidence=rules.patch_evidence.output.evidence,
    output:
        checkpoint=directory(PATCH + "/checkpoint"),
    resources:
        mem_mb=needs.of("patch_export")["mem_mb"],
    params:
        settings=patch.export,
        code=code("patch_export"),
    script:
        "../workflow/scripts/patch_export.py"


PATCH_RESULTS = []
if plan.study.patch:
    PATCH_RESULTS = every([*rules.patch_search.output, *rules.patch_evidence.output])
    if plan.study.patch.export:
        PATCH_RESULTS += every(rules.patch_export.output)
