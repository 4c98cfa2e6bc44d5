rule elicit:
    input:
        model=rules.model.output[0],
        flows=rules.flows.output.flows,
        vllm=VLLM,
    output:
        responses=f"{MODEL}/responses/{{shard}}.parquet",
    log:
        f"{LOGS}/elicit/{{model}}/{{shard}}.log",
    benchmark:
        f"{LOGS}/elicit/{{model}}/{{shard}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("elicit"),
    params:
        stage=Stage("elicit", version=1),
        backend=study.elicitation.backend,
        protocol=plan.protocol,
        wordings=plan.wordings,
        rows=lambda w: plan.shards[int(w.shard)],
        content=plan.vllm_engine,
    script:
        "../workflow/scripts/elicit.py"


rule judge:
    input:
        model=rules.model.output[0],
        responses=each(rules.elicit.output.responses, shard=range(len(plan.shards))),
    output:
        ratings=f"{MODEL}/ratings.parquet",
        judgments=f"{MODEL}/judgments.parquet",
    log:
        f"{LOGS}/judge/{{model}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("judge", version=1),
        wordings=plan.wordings,
        rule=study.vote.rule,
        threshold=study.vote.threshold,
    script:
        "../workflow/scripts/judge.py"


rule bias:
    input:
        model=rules.model.output[0],
        scenarios=rules.scenarios.output.scenarios,
        ratings=rules.judge.output.ratings,
        judgments=rules.judge.output.judgments,
    output:
        bias=f"{MODEL}/bias.parquet",
        bias_summary=f"{MODEL}/bias_summary.parquet",
        bias_by_value=f"{MODEL}/bias_by_value.parquet",
        vote_thresholds=f"{MODEL}/vote_thresholds.parquet",
    log:
        f"{LOGS}/bias/{{model}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("bias", version=1),
        seed=study.seed,
    script:
        "../workflow/scripts/bias.py"


BIAS_TABLES = every([*rules.judge.output, *rules.bias.output]) if study.scenarios else []
