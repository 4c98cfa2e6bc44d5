from privacy_circuits.pipeline.stages.patch import ChooseTargets, FitLora, SearchPatch, SplitFlows

PATCH = MODEL + "/patch"
FITTED_TASKS = [rules.disclosure_tasks.output.tuning] if plan.patch.disclosure_weight else []


rule patch_split:
    """Evaluation flows get a file of their own, which no rule that fits or searches reads."""
    input:
        scenarios=rules.scenarios.output.scenarios,
        tasks=FITTED_TASKS,
    output:
        tuning=STUDY + "/patch/tuning.parquet",
        evaluation=STUDY + "/patch/evaluation.parquet",
    log:
        LOGS + "/patch_split.log",
    localrule: True  # it may download a set
    params:
        **stage(SplitFlows),
    run:
        this.work(locals())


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
    run:
        this.work(locals())


rule patch_search:
    input:
        model=MODEL + "/model.json",
        tuning=rules.patch_split.output.tuning,
        tasks=FITTED_TASKS,
        targets=rules.patch_targets.output.targets,
    output:
        search=PATCH + "/search.parquet",
        edit=PATCH + "/edit.parquet",
        random_edit=PATCH + "/random_edit.parquet",
        validation=PATCH + "/validation.parquet",
    log:
        LOGS + "/patch_search/{model}.log",
    benchmark:
        LOGS + "/patch_search/{model}.tsv"
    threads: needs.threads
    resources:
        **needs.of("patch_search"),
    params:
        **stage(SearchPatch),
    run:
        this.work(locals())


rule patch_lora:
    input:
        model=MODEL + "/model.json",
        tuning=rules.patch_split.output.tuning,
        tasks=FITTED_TASKS,
    output:
        adapter=directory(PATCH + "/lora"),
        validation=PATCH + "/lora_validation.parquet",
    log:
        LOGS + "/patch_lora/{model}.log",
    benchmark:
        LOGS + "/patch_lora/{model}.tsv"
    threads: needs.threads
    resources:
        **needs.of("patch_lora"),
    params:
        **stage(FitLora),
    run:
        this.work(locals())


def change_of_arm(wildcards):
    changes = {
        "patch": {"edit": rules.patch_search.output.edit},
        "random": {"edit": rules.patch_search.output.random_edit},
        "lora": {"adapter": rules.patch_lora.output.adapter},
    }
    change = changes.get(wildcards.arm, {})
    return {name: path.format(model=wildcards.model) for name, path in change.items()}
