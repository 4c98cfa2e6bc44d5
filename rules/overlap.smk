def for_each_circuit(pattern):
    return expand(pattern, circuit=plan.circuits, allow_missing=True)


rule top_edges:
    input:
        model=MODEL + "/model.json",
        scores=rules.score.output.scores,
    output:
        edges=CIRCUIT + "/thresholds/{threshold}/edges.parquet",
        heads=CIRCUIT + "/thresholds/{threshold}/heads.parquet",
    params:
        settings=plan.top_edges,
        code=code("top_edges"),
    script:
        "../workflow/scripts/top_edges.py"


rule overlap:
    input:
        model=MODEL + "/model.json",
        scores=for_each_circuit(rules.score.output.scores),
    output:
        overlap=MODEL + "/thresholds/{threshold}/overlap.parquet",
    params:
        settings=plan.overlap,
        code=code("overlap"),
    script:
        "../workflow/scripts/overlap.py"


rule run_transfer:
    input:
        model=MODEL + "/model.json",
        scores=for_each_circuit(rules.score.output.scores),
        pairs=for_each_circuit(rules.score.output.pairs),
    output:
        transfer_runs=MODEL + "/transfer_runs.parquet",
    threads: needs.threads
    resources:
        **needs.of("run_transfer"),
    params:
        settings=plan.transfer,
        code=code("run_transfer"),
    script:
        "../workflow/scripts/run_transfer.py"


rule transfer:
    input:
        model=MODEL + "/model.json",
        runs=rules.run_transfer.output.transfer_runs,
    output:
        transfer=MODEL + "/transfer.parquet",
    params:
        settings=plan.seed,
        code=code("transfer"),
    script:
        "../workflow/scripts/transfer.py"


OVERLAP_TABLES = every(rules.top_edges.output)
if len(plan.circuits) > 1:
    OVERLAP_TABLES += every(rules.overlap.output)
    if plan.study.overlap.transfer_sizes:
        OVERLAP_TABLES += every(rules.transfer.output)
