QUERIES = MODEL + "/queries/{queries}"


def flows_to_explain(wildcards):
    if queries.sets[wildcards.queries].pairs:
        return {}
    return {
        "scenarios": rules.scenarios.output.scenarios,
        "judgments": rules.judge.output.judgments.format(model=wildcards.model),
        "bias": rules.bias.output.bias.format(model=wildcards.model),
    }


def task_scores(wildcards):
    task = queries.task(wildcards.queries)
    return [rules.score.output.scores.format(model=wildcards.model, circuit=task)] if task else []


def saes_of(wildcards):
    made_by = rules.download_saes if queries.saes.releases else rules.train_saes
    return queries.sae_folder or made_by.output.saes.format(model=wildcards.model)


rule pick_queries:
    input:
        unpack(flows_to_explain),
    output:
        candidates=QUERIES + "/candidates.parquet",
    params:
        settings=queries.pick,
        code=code("pick_queries"),
    script:
        "../workflow/scripts/pick_queries.py"


rule explain:
    input:
        model=MODEL + "/model.json",
        candidates=rules.pick_queries.output.candidates,
        scores=task_scores,
    output:
        queries=QUERIES + "/queries.parquet",
        query_runs=QUERIES + "/runs.parquet",
        query_edges=QUERIES + "/edges.parquet",
    threads: needs.threads
    resources:
        **needs.of("explain"),
    params:
        settings=queries.explain,
        code=code("explain"),
    script:
        "../workflow/scripts/explain.py"


rule query_summary:
    input:
        model=MODEL + "/model.json",
        runs=rules.explain.output.query_runs,
    output:
        query_summary=QUERIES + "/summary.parquet",
    params:
        settings=plan.seed,
        code=code("query_summary"),
    script:
        "../workflow/scripts/query_summary.py"


rule train_saes:
    input:
        model=MODEL + "/model.json",
        scenarios=[rules.scenarios.output.scenarios] if plan.study.scenarios else [],
        candidates=expand(
            rules.pick_queries.output, queries=queries.with_features, allow_missing=True
        ),
    output:
        sae_quality=MODEL + "/sae_quality.parquet",
        saes=directory(MODEL + "/saes"),
    threads: needs.threads
    resources:
        **needs.of("train_saes"),
    params:
        settings=queries.train,
        code=code("train_saes"),
    script:
        "../workflow/scripts/train_saes.py"


rule download_saes:
    input:
        model=MODEL + "/model.json",
    output:
        saes=directory(MODEL + "/published_saes"),
    localrule: True
    params:
        settings=queries.download,
        code=code("download_saes"),
    script:
        "../workflow/scripts/download_saes.py"


rule features:
    input:
        model=MODEL + "/model.json",
        saes=saes_of,
        queries=rules.explain.output.queries,
        runs=rules.explain.output.query_runs,
        edges=rules.explain.output.query_edges,
    output:
        features=QUERIES + "/features.parquet",
        ablations=QUERIES + "/ablations.parquet",
    threads: needs.threads
    resources:
        **needs.of("features"),
    params:
        settings=queries.features,
        code=code("features"),
    script:
        "../workflow/scripts/features.py"


rule feature_tests:
    input:
        model=MODEL + "/model.json",
        ablations=rules.features.output.ablations,
    output:
        feature_tests=QUERIES + "/feature_tests.parquet",
    params:
        settings=queries.tests,
        code=code("feature_tests"),
    script:
        "../workflow/scripts/feature_tests.py"


QUERY_TABLES = every([*rules.explain.output, *rules.query_summary.output], queries=queries.sets)
QUERY_TABLES += every(
    [*rules.features.output, *rules.feature_tests.output], queries=queries.with_features
)
if queries.trains_saes:
    QUERY_TABLES += every(rules.train_saes.output.sae_quality)
