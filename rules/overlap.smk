from privacy_circuits.pipeline.stages.overlap import Overlap, RunTransfer, TopEdges, Transfer


def for_each_task(pattern):
    return expand(pattern, task=plan.tasks, allow_missing=True)


rule top_edges:
    input:
        model=MODEL + "/model.json",
        scores=rules.score.output.scores,
    output:
        edges=TASK + "/thresholds/{threshold}/edges.parquet",
        heads=TASK + "/thresholds/{threshold}/heads.parquet",
    log:
        LOGS + "/top_edges/{model}/{task}/{threshold}.log",
    params:
        **stage(TopEdges),
    run:
        this.work(locals())


rule overlap:
    input:
        model=MODEL + "/model.json",
        scores=for_each_task(rules.score.output.scores),
    output:
        overlap=MODEL + "/thresholds/{threshold}/overlap.parquet",
    log:
        LOGS + "/overlap/{model}/{threshold}.log",
    params:
        **stage(Overlap),
    run:
        this.work(locals())


rule run_transfer:
    input:
        model=MODEL + "/model.json",
        scores=for_each_task(rules.score.output.scores),
        pairs=rules.score.output.pairs,
    output:
        transfer_runs=TASK + "/transfer_runs.parquet",
    log:
        LOGS + "/run_transfer/{model}/{task}.log",
    benchmark:
        LOGS + "/run_transfer/{model}/{task}.tsv"
    threads: needs.threads
    resources:
        **needs.of("run_transfer"),
    params:
        **stage(RunTransfer),
    run:
        this.work(locals())


rule transfer:
    input:
        model=MODEL + "/model.json",
        runs=for_each_task(rules.run_transfer.output.transfer_runs),
    output:
        transfer_runs=MODEL + "/transfer_runs.parquet",
        transfer=MODEL + "/transfer.parquet",
    log:
        LOGS + "/transfer/{model}.log",
    params:
        **stage(Transfer),
    run:
        this.work(locals())


OVERLAP_TABLES = every(rules.top_edges.output)
if len(plan.tasks) > 1:
    OVERLAP_TABLES += every(rules.overlap.output)
    if plan.study.overlap.transfer_sizes:
        OVERLAP_TABLES += every(rules.transfer.output)
