from privacy_circuits.pipeline.stages.disclosure import SplitTasks
from privacy_circuits.pipeline.stages.inputs import PinModel, ReadFlows, ReadScenarios

# These rules may need a network, so on a cluster they run on the login node.


rule model:
    output:
        MODEL + "/model.json",
    log:
        LOGS + "/model/{model}.log",
    localrule: True
    params:
        **stage(PinModel),
        family=this.family,
        files=this.model_contents,
    run:
        this.work(locals())


rule scenarios:
    output:
        scenarios=STUDY + "/scenarios.parquet",
    log:
        LOGS + "/scenarios.log",
    localrule: True
    params:
        **stage(ReadScenarios),
    run:
        this.work(locals())


rule flows:
    output:
        flows=STUDY + "/flows.parquet",
    log:
        LOGS + "/flows.log",
    localrule: True
    params:
        **stage(ReadFlows),
    run:
        this.work(locals())


rule disclosure_tasks:
    input:
        scenarios=rules.scenarios.output.scenarios if "flows" in plan.disclosure.tasks else [],
    output:
        tasks=STUDY + "/disclosure/tasks.parquet",
        tuning=STUDY + "/disclosure/tuning.parquet",
    log:
        LOGS + "/disclosure_tasks.log",
    localrule: True
    params:
        **stage(SplitTasks),
    run:
        this.work(locals())


rule vllm_environment:
    """With --sdm conda, builds vLLM's environment and notes its interpreter."""
    output:
        STUDY + "/vllm-python.txt",
    log:
        LOGS + "/vllm_environment.log",
    localrule: True
    conda:
        "../envs/vllm.yaml"
    shell:
        'echo "$CONDA_PREFIX/bin/python" >{output:q} 2>{log:q}'


# Where vLLM is installed affects no result, so it is `ancient` and triggers no rerun.
VLLM = ancient(rules.vllm_environment.output) if this.uses_conda_vllm else []
