from privacy_circuits.pipeline.stages.judgments import Bias, Elicit, Judge


rule elicit:
    input:
        model=MODEL + "/model.json",
        flows=rules.flows.output.flows,
        vllm=VLLM,
    output:
        responses=MODEL + "/responses/{shard}.parquet",
    log:
        LOGS + "/elicit/{model}/{shard}.log",
    benchmark:
        LOGS + "/elicit/{model}/{shard}.tsv"
    threads: needs.threads
    resources:
        **needs.of("elicit"),
    params:
        **stage(Elicit, "elicitation/vllm_worker.py"),
    run:
        this.work(locals())


rule judge:
    input:
        model=MODEL + "/model.json",
        responses=expand(
            rules.elicit.output.responses, shard=range(len(plan.shards)), allow_missing=True
        ),
    output:
        ratings=MODEL + "/ratings.parquet",
        judgments=MODEL + "/judgments.parquet",
    log:
        LOGS + "/judge/{model}.log",
    params:
        **stage(Judge),
    run:
        this.work(locals())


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
    log:
        LOGS + "/bias/{model}.log",
    params:
        **stage(Bias),
    run:
        this.work(locals())


BIAS_TABLES = every([*rules.judge.output, *rules.bias.output]) if plan.study.scenarios else []
