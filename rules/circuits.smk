from privacy_circuits.pipeline.stages.circuits import (
    Faithfulness,
    FindCandidates,
    Margins,
    RunCircuits,
    Score,
)


rule margins:
    input:
        model=MODEL + "/model.json",
        flows=lambda wildcards: rules.flows.output.flows if wildcards.material != "control" else [],
    output:
        margins=MODEL + "/margins/{material,flows|control|disclosure}.parquet",
    log:
        LOGS + "/margins/{model}/{material}.log",
    benchmark:
        LOGS + "/margins/{model}/{material}.tsv"
    threads: needs.threads
    resources:
        **needs.of("margins"),
    params:
        **stage(Margins),
    run:
        this.work(locals())


def judged_flows(wildcards):
    task, model = plan.tasks[wildcards.task], MODEL.format(model=wildcards.model)
    flows = {"flows": rules.flows.output.flows} if task.uses_flows else {}
    if task.form == "contrast":
        return flows | {"judged": f"{model}/margins/{task.material}.parquet"}
    return flows and flows | {"judged": f"{model}/judgments.parquet"}


rule candidates:
    input:
        unpack(judged_flows),
    output:
        candidates=TASK + "/candidates.parquet",
        drops=TASK + "/drops.parquet",
    log:
        LOGS + "/candidates/{model}/{task}.log",
    params:
        **stage(FindCandidates),
    run:
        this.work(locals())


rule score:
    input:
        model=MODEL + "/model.json",
        candidates=rules.candidates.output.candidates,
        drops=rules.candidates.output.drops,
    output:
        scores=TASK + "/scores.parquet",
        pairs=TASK + "/pairs.parquet",
        attrition=TASK + "/attrition.parquet",
    log:
        LOGS + "/score/{model}/{task}.log",
    benchmark:
        LOGS + "/score/{model}/{task}.tsv"
    threads: needs.threads
    resources:
        **needs.of("score"),
    params:
        **stage(Score),
    run:
        this.work(locals())


rule run_circuits:
    input:
        model=MODEL + "/model.json",
        scores=rules.score.output.scores,
        pairs=rules.score.output.pairs,
    output:
        runs=TASK + "/runs.parquet",
    log:
        LOGS + "/run_circuits/{model}/{task}.log",
    benchmark:
        LOGS + "/run_circuits/{model}/{task}.tsv"
    threads: needs.threads
    resources:
        **needs.of("run_circuits"),
    params:
        **stage(RunCircuits),
    run:
        this.work(locals())


rule faithfulness:
    input:
        model=MODEL + "/model.json",
        scores=rules.score.output.scores,
        pairs=rules.score.output.pairs,
        runs=rules.run_circuits.output.runs,
    output:
        curves=TASK + "/curves.parquet",
        exact=TASK + "/exact.parquet",
        summary=TASK + "/summary.parquet",
    log:
        LOGS + "/faithfulness/{model}/{task}.log",
    params:
        **stage(Faithfulness),
    run:
        this.work(locals())


CIRCUIT_TABLES = every([*rules.score.output, *rules.faithfulness.output])
