from privacy_circuits.config import Mixing
from privacy_circuits.editing.patch_data import fitted_probes
from privacy_circuits.editing.settings import Fitting, Searching, Targeting

FITTED_TASKS = [rules.disclosure_tasks.output.tuning] if plan.patch.disclosure_weight else []


rule patch_split:
    """Evaluation flows get a file that no fit or search reads. It may download a set."""
    input:
        scenarios=rules.scenarios.output.scenarios,
        tasks=FITTED_TASKS,
    output:
        tuning=f"{STUDY}/patch/tuning.parquet",
        evaluation=f"{STUDY}/patch/evaluation.parquet",
    log:
        f"{LOGS}/patch_split.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("patch_split", version=3),
        split=plan.split,
        mixing=Mixing.within(plan.patch),
        gated=plan.patch.gate.sets,
        disclosure_weight=plan.patch.disclosure_weight,
        content=lambda w: plan.patch_sets_content,
    script:
        "../workflow/scripts/patch_split.py"


rule patch_targets:
    input:
        model=rules.model.output[0],
        scores=each(rules.score.output.scores, task=plan.patch_tasks),
    output:
        targets=f"{PATCH}/targets.parquet",
    log:
        f"{LOGS}/patch_targets/{{model}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("patch_targets", version=1),
        targeting=Targeting.within(plan.patch),
        tasks=plan.first_variants(plan.patch_tasks),
        content=plan.patch_tasks,
    script:
        "../workflow/scripts/patch_targets.py"


rule patch_search:
    input:
        model=rules.model.output[0],
        tuning=rules.patch_split.output.tuning,
        tasks=FITTED_TASKS,
        targets=rules.patch_targets.output.targets,
    output:
        search=f"{PATCH}/search.parquet",
        edit=f"{PATCH}/edit.parquet",
        validation=f"{PATCH}/validation.parquet",
    log:
        f"{LOGS}/patch_search/{{model}}.log",
    benchmark:
        f"{LOGS}/patch_search/{{model}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("patch_search"),
    params:
        stage=Stage("patch_search", version=3),
        fitting=Fitting.within(plan.patch),
        data=lambda w: (plan.patch_data("fit"), plan.patch_data("validation")),
        searching=Searching.within(plan.patch),
        limits=plan.patch.gate.limits,
        targets_from=plan.targets_from,
        seed=study.seed,
        content=lambda w: fitted_probes(),
    script:
        "../workflow/scripts/patch_search.py"


rule patch_baseline:
    """A job of its own, so that adding a baseline does not fit the patch again."""
    input:
        model=rules.model.output[0],
        tuning=rules.patch_split.output.tuning,
        tasks=FITTED_TASKS,
        search=rules.patch_search.output.search,
        patch=rules.patch_search.output.edit,
    output:
        edit=f"{PATCH}/{{arm}}_edit.parquet",
    log:
        f"{LOGS}/patch_baseline/{{model}}/{{arm}}.log",
    benchmark:
        f"{LOGS}/patch_baseline/{{model}}/{{arm}}.tsv"
    wildcard_constraints:
        arm="|".join(OTHER_EDITS),
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("patch_baseline"),
    params:
        stage=Stage("patch_baseline", version=1),
        arm=lambda w: w.arm,
        fitting=Fitting.within(plan.patch),
        data=lambda w: (plan.patch_data("fit"), plan.patch_data("validation")),
        searching=Searching.within(plan.patch),
        limits=plan.patch.gate.limits,
        draws=lambda w: plan.patch.random_draws if w.arm == "random" else 0,
        seed=study.seed,
        content=lambda w: fitted_probes(),
    script:
        "../workflow/scripts/patch_baseline.py"


rule patch_lora:
    input:
        model=rules.model.output[0],
        tuning=rules.patch_split.output.tuning,
        tasks=FITTED_TASKS,
    output:
        adapter=directory(f"{PATCH}/lora"),
        validation=f"{PATCH}/lora_validation.parquet",
    log:
        f"{LOGS}/patch_lora/{{model}}.log",
    benchmark:
        f"{LOGS}/patch_lora/{{model}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("patch_lora"),
    params:
        stage=Stage("patch_lora", version=3),
        fitting=Fitting.within(plan.patch),
        data=lambda w: (plan.patch_data("fit"), plan.patch_data("validation")),
        limits=plan.patch.gate.limits,
        seed=study.seed,
        content=lambda w: fitted_probes(),
    script:
        "../workflow/scripts/patch_lora.py"
