def judged_scenarios(wildcards):
    if not plan.uses_judgments(wildcards.circuit):
        return {}
    return {
        "scenarios": rules.scenarios.output.scenarios,
        "judgments": rules.judge.output.judgments.format(model=wildcards.model),
    }


rule candidates:
    input:
        unpack(judged_scenarios),
    output:
        candidates=CIRCUIT + "/candidates.parquet",
        drops=CIRCUIT + "/drops.parquet",
    params:
        settings=plan.candidates,
        code=code("candidates"),
    script:
        "../workflow/scripts/candidates.py"


rule score:
    input:
        model=MODEL + "/model.json",
        candidates=rules.candidates.output.candidates,
        drops=rules.candidates.output.drops,
    output:
        scores=CIRCUIT + "/scores.parquet",
        pairs=CIRCUIT + "/pairs.parquet",
        attrition=CIRCUIT + "/attrition.parquet",
    threads: needs.threads
    resources:
        **needs.of("score"),
    params:
        settings=plan.score,
        code=code("score"),
    script:
        "../workflow/scripts/score.py"


rule run_circuits:
    input:
        model=MODEL + "/model.json",
        scores=rules.score.output.scores,
        pairs=rules.score.output.pairs,
    output:
        runs=CIRCUIT + "/runs.parquet",
    threads: needs.threads
    resources:
        **needs.of("run_circuits"),
    params:
        settings=plan.run_circuits,
        code=code("run_circuits"),
    script:
        "../workflow/scripts/run_circuits.py"


rule faithfulness:
    input:
        model=MODEL + "/model.json",
        scores=rules.score.output.scores,
        pairs=rules.score.output.pairs,
        runs=rules.run_circuits.output.runs,
    output:
        curves=CIRCUIT + "/curves.parquet",
        exact=CIRCUIT + "/exact.parquet",
        summary=CIRCUIT + "/summary.parquet",
    params:
        settings=plan.faithfulness,
        code=code("faithfulness"),
    script:
        "../workflow/scripts/faithfulness.py"


CIRCUIT_TABLES = every([*rules.score.output, *rules.faithfulness.output])
