from privacy_circuits.editing.edits import OTHER_EDITS
from privacy_circuits.files.documents import user_path
from privacy_circuits.pipeline.freshness import Stage
from privacy_circuits.pipeline.snakefile import Run

this = Run(workflow, config)
plan, study, needs = this.plan, this.plan.study, this.needs

STUDY = plan.root
LOGS = f"{STUDY}/logs"
MODEL = f"{STUDY}/models/{{model}}"
TASK = f"{MODEL}/circuits/{{task}}"
PATCH = f"{MODEL}/patch"
DISCLOSURE = f"{MODEL}/disclosure"
QUERIES = f"{MODEL}/queries/{{queries}}"


def every(pattern, **wildcards):
    """Return the paths for all of the study's models, tasks and thresholds."""
    everything = dict(model=plan.models, task=plan.tasks, threshold=plan.thresholds)
    return expand(pattern, **everything | wildcards)


def each(pattern, **wildcards):
    """Return the paths for these values, with any other wildcard left open."""
    return expand(pattern, **wildcards, allow_missing=True)


def judged_flows(wildcards):
    task, model = plan.tasks[wildcards.task], MODEL.format(model=wildcards.model)
    if task.form == "context":  # whose quartets are found by their norms
        return {"flows": rules.scenarios.output.scenarios}
    flows = {"flows": rules.flows.output.flows} if task.uses_flows else {}
    if task.form == "contrast":
        return flows | {"judged": f"{model}/margins/{task.material}.parquet"}
    return flows and flows | {"judged": f"{model}/judgments.parquet"}


def of_tasks(pattern, wildcards, tasks):
    return expand(pattern, model=wildcards.model, task=list(tasks))


def seed_of_task(wildcards):
    return plan.seeds[wildcards.task]


def pairs_per_case(wildcards):
    return plan.tasks[wildcards.task].pairs_per_case


def change_of_arm(wildcards):
    changes = {
        "patch": {"edit": rules.patch_search.output.edit},
        **dict.fromkeys(OTHER_EDITS, {"edit": rules.patch_baseline.output.edit}),
        "lora": dict(rules.patch_lora.output),  # its table carries the record of its fit
    }
    change = changes.get(wildcards.arm, {})
    return {name: path.format(**wildcards) for name, path in change.items()}


def if_lora(output):
    return [rules.patch_lora.output[output]] if "lora" in plan.arms else []


def flows_to_explain(wildcards):
    if plan.queries[wildcards.queries].pairs:
        return {}
    return {
        "flows": rules.flows.output.flows,
        "bias": rules.bias.output.bias.format(model=wildcards.model),
    }


def task_scores(wildcards):
    return of_tasks(rules.score.output.scores, wildcards, plan.baseline_tasks(wildcards.queries))


def saes_of(wildcards):
    if plan.saes.folder:
        return str(user_path(plan.saes.folder))
    made_by = rules.download_saes if plan.saes.releases else rules.train_saes
    return made_by.output.saes.format(model=wildcards.model)
