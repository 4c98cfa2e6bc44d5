from privacy_circuits.files.documents import user_path
from privacy_circuits.pipeline.stages.queries import (
    CompareFeatures,
    DownloadSaes,
    Explain,
    FindFeatures,
    PickQueries,
    SummariseQueries,
    TrainSaes,
)

QUERIES = MODEL + "/queries/{queries}"


def flows_to_explain(wildcards):
    if plan.queries[wildcards.queries].pairs:
        return {}
    return {
        "flows": rules.flows.output.flows,
        "judgments": rules.judge.output.judgments.format(model=wildcards.model),
        "bias": rules.bias.output.bias.format(model=wildcards.model),
    }


def task_scores(wildcards):
    tasks = plan.baseline_tasks(wildcards.queries)
    return expand(rules.score.output.scores, model=wildcards.model, task=list(tasks))


def saes_of(wildcards):
    if plan.saes.folder:
        return str(user_path(plan.saes.folder))
    made_by = rules.download_saes if plan.saes.releases else rules.train_saes
    return made_by.output.saes.format(model=wildcards.model)


rule pick_queries:
    input:
        unpack(flows_to_explain),
    output:
        candidates=QUERIES + "/candidates.parquet",
    log:
        LOGS + "/pick_queries/{model}/{queries}.log",
    params:
        **stage(PickQueries),
    run:
        this.work(locals())


rule explain:
    input:
        model=MODEL + "/model.json",
        candidates=rules.pick_queries.output.candidates,
        scores=task_scores,
    output:
        queries=QUERIES + "/queries.parquet",
        query_runs=QUERIES + "/runs.parquet",
        query_edges=QUERIES + "/edges.parquet",
    log:
        LOGS + "/explain/{model}/{queries}.log",
    benchmark:
        LOGS + "/explain/{model}/{queries}.tsv"
    threads: needs.threads
    resources:
        **needs.of("explain"),
    params:
        **stage(Explain),
    run:
        this.work(locals())


rule query_summary:
    input:
        model=MODEL + "/model.json",
        runs=rules.explain.output.query_runs,
    output:
        query_summary=QUERIES + "/summary.parquet",
    log:
        LOGS + "/query_summary/{model}/{queries}.log",
    params:
        **stage(SummariseQueries),
    run:
        this.work(locals())


rule train_saes:
    input:
        model=MODEL + "/model.json",
        flows=[rules.flows.output.flows] if plan.study.scenarios else [],
        candidates=expand(rules.pick_queries.output, queries=plan.with_features, allow_missing=True),
    output:
        sae_quality=MODEL + "/sae_quality.parquet",
        saes=directory(MODEL + "/saes"),
    log:
        LOGS + "/train_saes/{model}.log",
    benchmark:
        LOGS + "/train_saes/{model}.tsv"
    threads: needs.threads
    resources:
        **needs.of("train_saes"),
    params:
        **stage(TrainSaes),
    run:
        this.work(locals())


rule download_saes:
    input:
        model=MODEL + "/model.json",
    output:
        saes=directory(MODEL + "/published_saes"),
    log:
        LOGS + "/download_saes/{model}.log",
    localrule: True
    params:
        **stage(DownloadSaes),
    run:
        this.work(locals())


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
    log:
        LOGS + "/features/{model}/{queries}.log",
    benchmark:
        LOGS + "/features/{model}/{queries}.tsv"
    threads: needs.threads
    resources:
        **needs.of("features"),
    params:
        **stage(FindFeatures),
    run:
        this.work(locals())


rule feature_tests:
    input:
        model=MODEL + "/model.json",
        ablations=rules.features.output.ablations,
    output:
        feature_tests=QUERIES + "/feature_tests.parquet",
    log:
        LOGS + "/feature_tests/{model}/{queries}.log",
    params:
        **stage(CompareFeatures),
    run:
        this.work(locals())


QUERY_TABLES = every([*rules.explain.output, *rules.query_summary.output], queries=plan.queries)
QUERY_TABLES += every(
    [*rules.features.output, *rules.feature_tests.output], queries=plan.with_features
)
if plan.trains_saes:
    QUERY_TABLES += every(rules.train_saes.output.sae_quality)
