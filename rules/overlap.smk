rule top_edges:
    input:
        model=rules.model.output[0],
        scores=rules.score.output.scores,
    output:
        edges=f"{TASK}/thresholds/{{threshold}}/edges.parquet",
        heads=f"{TASK}/thresholds/{{threshold}}/heads.parquet",
    log:
        f"{LOGS}/top_edges/{{model}}/{{task}}/{{threshold}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("top_edges", version=1),
        variant=lambda w: plan.variants[w.task][0],
        percentile=lambda w: float(w.threshold),
    script:
        "../workflow/scripts/top_edges.py"


rule overlap:
    input:
        model=rules.model.output[0],
        scores=each(rules.score.output.scores, task=plan.tasks),
    output:
        overlap=f"{MODEL}/thresholds/{{threshold}}/overlap.parquet",
    log:
        f"{LOGS}/overlap/{{model}}/{{threshold}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("overlap", version=2),
        tasks=plan.first_variants(plan.tasks),
        percentile=lambda w: float(w.threshold),
        content=list(plan.tasks),
    script:
        "../workflow/scripts/overlap.py"


rule run_transfer:
    input:
        model=rules.model.output[0],
        precision=rules.precision.output.precision,
        scores=each(rules.score.output.scores, task=plan.tasks),
        pairs=each(rules.score.output.pairs, task=plan.tasks),
    output:
        transfer_runs=f"{MODEL}/transfer_runs.parquet",
    log:
        f"{LOGS}/run_transfer/{{model}}.log",
    benchmark:
        f"{LOGS}/run_transfer/{{model}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("run_transfer"),
    params:
        stage=Stage("run_transfer", version=2),
        per_case={name: task.pairs_per_case for name, task in plan.tasks.items()},
        tasks=plan.first_variants(plan.tasks),
        sizes=study.overlap.transfer_sizes,
        content=list(plan.tasks),
    script:
        "../workflow/scripts/run_transfer.py"


rule transfer:
    input:
        model=rules.model.output[0],
        runs=rules.run_transfer.output.transfer_runs,
    output:
        transfer=f"{MODEL}/transfer.parquet",
    log:
        f"{LOGS}/transfer/{{model}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("transfer", version=1),
        seed=study.seed,
    script:
        "../workflow/scripts/transfer.py"


OVERLAP_TABLES = every(rules.top_edges.output)
if len(plan.tasks) > 1:
    OVERLAP_TABLES += every(rules.overlap.output)
    if study.overlap.transfer_sizes:
        OVERLAP_TABLES += every([*rules.run_transfer.output, *rules.transfer.output])
