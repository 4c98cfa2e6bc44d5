# These rules may need a network, so on a cluster they run on the login node.


rule model:
    output:
        f"{MODEL}/model.json",
    log:
        f"{LOGS}/model/{{model}}.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("model", version=1),
        location=lambda w: plan.model_location(w.model),
        dtype=lambda w: plan.models[w.model].dtype,
        system=lambda w: plan.models[w.model].system,
        served=lambda w: plan.models[w.model].served,
        content=this.model_contents,
    script:
        "../workflow/scripts/model.py"


rule scenarios:
    output:
        scenarios=f"{STUDY}/scenarios.parquet",
    log:
        f"{LOGS}/scenarios.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("scenarios", version=2),
        read=study.scenarios,
        content=plan.scenarios_content,
    script:
        "../workflow/scripts/scenarios.py"


rule flows:
    output:
        flows=f"{STUDY}/flows.parquet",
    log:
        f"{LOGS}/flows.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("flows", version=1),
        read=study.scenarios and study.scenarios.model_copy(update={"norms": None}),
        content=plan.flows_content,
    script:
        "../workflow/scripts/flows.py"


rule disclosure_tasks:
    input:
        scenarios=rules.scenarios.output.scenarios if "flows" in plan.disclosure.tasks else [],
    output:
        tasks=f"{STUDY}/disclosure/tasks.parquet",
        tuning=f"{STUDY}/disclosure/tuning.parquet",
    log:
        f"{LOGS}/disclosure_tasks.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("disclosure_tasks", version=2),
        sources=lambda w: plan.disclosure.tasks,
        limit=plan.disclosure.max_tasks,
        split=plan.split if study.patch else None,
        seed=study.seed,
        detector=plan.disclosure.detector,
        content=lambda w: plan.content_of_tasks(plan.disclosure.tasks),
    script:
        "../workflow/scripts/disclosure_tasks.py"


rule vllm_environment:
    """With --sdm conda, builds vLLM's environment and notes its interpreter."""
    output:
        f"{STUDY}/vllm-python.txt",
    log:
        f"{LOGS}/vllm_environment.log",
    localrule: True
    conda:
        "../envs/vllm.yaml"
    shell:
        'echo "$CONDA_PREFIX/bin/python" >{output:q} 2>{log:q}'


# Where vLLM is installed affects no result, so it is `ancient` and triggers no rerun.
builds_vllm = this.uses_conda and plan.may_use_vllm and not study.compute.vllm.python
VLLM = ancient(rules.vllm_environment.output) if builds_vllm else []
