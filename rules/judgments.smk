rule elicit:
    input:
        model=MODEL + "/model.json",
        scenarios=rules.scenarios.output.scenarios,
        # Where vLLM is installed affects no result, so it is `ancient` and triggers no rerun.
        vllm=ancient(rules.vllm_environment.output) if uses_conda_vllm(workflow, plan) else [],
    output:
        responses=MODEL + "/responses/{shard}.parquet",
    threads: needs.threads
    resources:
        **needs.of("elicit"),
    params:
        settings=plan.elicit,
        code=code("elicit", "elicitation/vllm_worker.py"),
    script:
        "../workflow/scripts/elicit.py"


rule judge:
    input:
        model=MODEL + "/model.json",
        responses=expand(rules.elicit.output.responses, shard=plan.shards, allow_missing=True),
    output:
        ratings=MODEL + "/ratings.parquet",
        judgments=MODEL + "/judgments.parquet",
    params:
        settings=plan.judge,
        code=code("judge"),
    script:
        "../workflow/scripts/judge.py"


rule bias:
    input:
        model=MODEL + "/model.json",
        scenarios=rules.scenarios.output.scenarios,
        ratings=rules.judge.output.ratings,
        judgments=rules.judge.output.judgments,
    output:
        bias=MODEL + "/bias.parquet",
        bias_summary=MODEL + "/bias_summary.parquet",
        bias_by_value=MODEL + "/bias_by_value.parquet",
        vote_thresholds=MODEL + "/vote_thresholds.parquet",
    params:
        settings=plan.seed,
        code=code("bias"),
    script:
        "../workflow/scripts/bias.py"


BIAS_TABLES = every([*rules.judge.output, *rules.bias.output]) if plan.study.scenarios else []
