from privacy_circuits.pipeline.stages.choice import Choose, Confirm, ReadCircuit


rule choose:
    input:
        model=MODEL + "/model.json",
        scores=rules.score.output.scores,
        pairs=rules.score.output.pairs,
    output:
        choice=TASK + "/choice.parquet",
        circuit=TASK + "/circuit.parquet",
    log:
        LOGS + "/choose/{model}/{task}.log",
    benchmark:
        LOGS + "/choose/{model}/{task}.tsv"
    threads: needs.threads
    resources:
        **needs.of("choose"),
    params:
        **stage(Choose),
    run:
        this.work(locals())


def circuit_of_the_control(wildcards):
    controls = {plan.tasks[wildcards.task].control_name} & set(plan.tasks)
    return expand(rules.choose.output.circuit, model=wildcards.model, task=controls)


rule confirm:
    input:
        model=MODEL + "/model.json",
        pairs=rules.score.output.pairs,
        choice=rules.choose.output.choice,
        circuit=rules.choose.output.circuit,
        control=circuit_of_the_control,
    output:
        held_out_runs=TASK + "/held_out_runs.parquet",
        held_out=TASK + "/held_out.parquet",
    log:
        LOGS + "/confirm/{model}/{task}.log",
    benchmark:
        LOGS + "/confirm/{model}/{task}.tsv"
    threads: needs.threads
    resources:
        **needs.of("confirm"),
    params:
        **stage(Confirm),
    run:
        this.work(locals())


rule read_circuit:
    input:
        model=MODEL + "/model.json",
        pairs=rules.score.output.pairs,
        flows=lambda w: [rules.flows.output.flows] if plan.tasks[w.task].uses_flows else [],
    output:
        readable=TASK + "/readable.parquet",
        nodes=TASK + "/nodes.parquet",
        spans=TASK + "/spans.parquet",
        top_heads=TASK + "/top_heads.parquet",
    log:
        LOGS + "/read_circuit/{model}/{task}.log",
    benchmark:
        LOGS + "/read_circuit/{model}/{task}.tsv"
    threads: needs.threads
    resources:
        **needs.of("read_circuit"),
    params:
        **stage(ReadCircuit),
    run:
        this.work(locals())


if plan.study.choice:
    CIRCUIT_TABLES += every([*rules.choose.output, *rules.confirm.output])
    CIRCUIT_TABLES += every(rules.read_circuit.output, task=plan.readable_tasks)
