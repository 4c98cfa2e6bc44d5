from privacy_circuits.pipeline.stages.inputs import PinModel, ReadFlows, ReadScenarios

# These rules may need a network, so on a cluster they run on the login node.


rule model:
    input:
        this.model_files,
    output:
        MODEL + "/model.json",
    log:
        LOGS + "/model/{model}.log",
    localrule: True
    params:
        **stage(PinModel),
        family=this.family,
    script:
        "../workflow/scripts/stage.py"


rule scenarios:
    output:
        scenarios=STUDY + "/scenarios.parquet",
    log:
        LOGS + "/scenarios.log",
    localrule: True
    params:
        **stage(ReadScenarios),
    script:
        "../workflow/scripts/stage.py"


rule flows:
    output:
        flows=STUDY + "/flows.parquet",
    log:
        LOGS + "/flows.log",
    localrule: True
    params:
        **stage(ReadFlows),
    script:
        "../workflow/scripts/stage.py"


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
        "command -v python >{output:q} 2>{log:q}"
