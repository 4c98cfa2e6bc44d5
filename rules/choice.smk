from privacy_circuits.circuits.choice import EdgeChoice, ReadableChoice


rule choose:
    input:
        model=rules.model.output[0],
        precision=rules.precision.output.precision,
        scores=rules.score.output.scores,
        pairs=rules.score.output.pairs,
    output:
        choice=f"{TASK}/choice.parquet",
        circuit=f"{TASK}/circuit.parquet",
    log:
        f"{LOGS}/choose/{{model}}/{{task}}.log",
    benchmark:
        f"{LOGS}/choose/{{model}}/{{task}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("choose"),
    params:
        stage=Stage("choose", version=2),
        variants=lambda w: plan.variants[w.task],
        per_case=pairs_per_case,
        rule=EdgeChoice.within(plan.choice),
        seed=seed_of_task,
    script:
        "../workflow/scripts/choose.py"


rule confirm:
    input:
        model=rules.model.output[0],
        precision=rules.precision.output.precision,
        pairs=rules.score.output.pairs,
        circuit=rules.choose.output.circuit,
    output:
        held_out_runs=f"{TASK}/held_out_runs.parquet",
        held_out=f"{TASK}/held_out.parquet",
    log:
        f"{LOGS}/confirm/{{model}}/{{task}}.log",
    benchmark:
        f"{LOGS}/confirm/{{model}}/{{task}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("confirm"),
    params:
        stage=Stage("confirm", version=2),
        metric=lambda w: plan.variants[w.task][0].metric,
        per_case=pairs_per_case,
        valence=lambda w: plan.valence if plan.tasks[w.task].is_tested_on_valence else None,
        seed=seed_of_task,
    script:
        "../workflow/scripts/confirm.py"


rule read_circuit:
    input:
        model=rules.model.output[0],
        precision=rules.precision.output.precision,
        pairs=rules.score.output.pairs,
        flows=lambda w: [rules.flows.output.flows] if plan.tasks[w.task].uses_flows else [],
    output:
        readable=f"{TASK}/readable.parquet",
        nodes=f"{TASK}/nodes.parquet",
        spans=f"{TASK}/spans.parquet",
        top_heads=f"{TASK}/top_heads.parquet",
    log:
        f"{LOGS}/read_circuit/{{model}}/{{task}}.log",
    benchmark:
        f"{LOGS}/read_circuit/{{model}}/{{task}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("read_circuit"),
    params:
        stage=Stage("read_circuit", version=2),
        metric=lambda w: plan.variants[w.task][0].metric,
        rule=ReadableChoice.within(plan.choice),
        seed=seed_of_task,
    script:
        "../workflow/scripts/read_circuit.py"


if study.choice:
    CIRCUIT_TABLES += every([*rules.choose.output, *rules.confirm.output], task=plan.chosen_tasks)
    CIRCUIT_TABLES += every(rules.read_circuit.output, task=plan.readable_tasks)
