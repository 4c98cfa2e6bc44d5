# These rules may need a network, so on a cluster they run on the login node.


def model_inputs(wildcards):
    # Input functions run after Snakemake has its executor, and before it schedules anything.
    limit_model_jobs(workflow, needs)
    return local_model_files(plan, wildcards.model)


rule model:
    input:
        model_inputs,
    output:
        MODEL + "/model.json",
    localrule: True
    params:
        settings=plan.model,
        code=code("model"),
    script:
        "../workflow/scripts/model.py"


rule scenarios:
    output:
        scenarios=STUDY + "/scenarios.parquet",
    localrule: True
    params:
        settings=plan.scenarios,
        code=code("scenarios"),
    script:
        "../workflow/scripts/scenarios.py"


rule vllm_environment:
    """With --sdm conda, builds vLLM's environment and notes its interpreter."""
    output:
        STUDY + "/vllm-python.txt",
    localrule: True
    conda:
        "../envs/vllm.yaml"
    shell:
        "command -v python >{output:q}"
