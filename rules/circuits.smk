rule precision:
    input:
        model=rules.model.output[0],
    output:
        precision=f"{MODEL}/precision.parquet",
    log:
        f"{LOGS}/precision/{{model}}.log",
    benchmark:
        f"{LOGS}/precision/{{model}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("precision"),
    params:
        stage=Stage("precision", version=1),
        method=study.attribution.methods[0],
        steps=study.attribution.steps,
    script:
        "../workflow/scripts/precision.py"


rule margins:
    input:
        model=rules.model.output[0],
        flows=lambda w: [] if w.material == "control" else rules.flows.output.flows,
    output:
        margins=f"{MODEL}/margins/{{material}}.parquet",
    log:
        f"{LOGS}/margins/{{model}}/{{material}}.log",
    benchmark:
        f"{LOGS}/margins/{{model}}/{{material}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("margins"),
    params:
        stage=Stage("margins", version=1),
        source=lambda w: plan.contrast_source(w.material),
    script:
        "../workflow/scripts/margins.py"


rule candidates:
    input:
        unpack(judged_flows),
    output:
        candidates=f"{TASK}/candidates.parquet",
        drops=f"{TASK}/drops.parquet",
    log:
        f"{LOGS}/candidates/{{model}}/{{task}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("candidates", version=2),
        task=lambda w: plan.tasks[w.task],
        sampling=lambda w: plan.sampling(w.task),
        source=lambda w: plan.pair_source(w.task),
    script:
        "../workflow/scripts/candidates.py"


rule score:
    input:
        model=rules.model.output[0],
        precision=rules.precision.output.precision,
        candidates=rules.candidates.output.candidates,
        drops=rules.candidates.output.drops,
    output:
        scores=f"{TASK}/scores.parquet",
        pairs=f"{TASK}/pairs.parquet",
        attrition=f"{TASK}/attrition.parquet",
    log:
        f"{LOGS}/score/{{model}}/{{task}}.log",
    benchmark:
        f"{LOGS}/score/{{model}}/{{task}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("score"),
    params:
        stage=Stage("score", version=2),
        task=lambda w: plan.tasks[w.task],
        variants=lambda w: plan.variants[w.task],
        steps=study.attribution.steps,
        seed=seed_of_task,
    script:
        "../workflow/scripts/score.py"


rule run_circuits:
    input:
        model=rules.model.output[0],
        precision=rules.precision.output.precision,
        scores=rules.score.output.scores,
        pairs=rules.score.output.pairs,
    output:
        runs=f"{TASK}/runs.parquet",
    log:
        f"{LOGS}/run_circuits/{{model}}/{{task}}.log",
    benchmark:
        f"{LOGS}/run_circuits/{{model}}/{{task}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("run_circuits"),
    params:
        stage=Stage("run_circuits", version=2),
        variants=lambda w: plan.variants[w.task],
        per_case=pairs_per_case,
        design=study.evaluation,
        seed=seed_of_task,
    script:
        "../workflow/scripts/run_circuits.py"


rule faithfulness:
    input:
        model=rules.model.output[0],
        scores=rules.score.output.scores,
        pairs=rules.score.output.pairs,
        runs=rules.run_circuits.output.runs,
    output:
        curves=f"{TASK}/curves.parquet",
        exact=f"{TASK}/exact.parquet",
        summary=f"{TASK}/summary.parquet",
    log:
        f"{LOGS}/faithfulness/{{model}}/{{task}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("faithfulness", version=2),
        variants=lambda w: plan.variants[w.task],
        seed=seed_of_task,
    script:
        "../workflow/scripts/faithfulness.py"


CIRCUIT_TABLES = every([*rules.score.output, *rules.faithfulness.output])
