from privacy_circuits.pipeline.stages.circuits import (
    Faithfulness,
    FindCandidates,
    RunCircuits,
    Score,
)


def judged_flows(wildcards):
    if not plan.tasks[wildcards.task].uses_judgments:
        return {}
    return {
        "flows": rules.flows.output.flows,
        "judgments": rules.judge.output.judgments.format(model=wildcards.model),
    }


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
    script:
        "../workflow/scripts/stage.py"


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
    script:
        "../workflow/scripts/stage.py"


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
    script:
        "../workflow/scripts/stage.py"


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
    script:
        "../workflow/scripts/stage.py"


CIRCUIT_TABLES = every([*rules.score.output, *rules.faithfulness.output])
