from privacy_circuits.digests import digest
from privacy_circuits.editing.patch_data import read_passages


rule pick_queries:
    input:
        unpack(flows_to_explain),
    output:
        candidates=f"{QUERIES}/candidates.parquet",
    log:
        f"{LOGS}/pick_queries/{{model}}/{{queries}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("pick_queries", version=3),
        source=lambda w: plan.query_source(w.queries),
        pick=lambda w: plan.queries[w.queries].pick,
        wanted=lambda w: plan.queries[w.queries].with_spares,
        candidates=lambda w: plan.queries[w.queries].candidates,
        borrowed=lambda w: plan.queries[w.queries].borrowed,
        seed=study.seed,
    script:
        "../workflow/scripts/pick_queries.py"


rule explain:
    input:
        model=rules.model.output[0],
        precision=rules.precision.output.precision,
        candidates=rules.pick_queries.output.candidates,
        scores=task_scores,
    output:
        queries=f"{QUERIES}/queries.parquet",
        query_runs=f"{QUERIES}/runs.parquet",
        query_edges=f"{QUERIES}/edges.parquet",
        corruptions=f"{QUERIES}/corruptions.parquet",
        query_path=f"{QUERIES}/path.parquet",
    log:
        f"{LOGS}/explain/{{model}}/{{queries}}.log",
    benchmark:
        f"{LOGS}/explain/{{model}}/{{queries}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("explain"),
    params:
        stage=Stage("explain", version=4),
        from_file=lambda w: bool(plan.queries[w.queries].pairs),
        tasks=lambda w: plan.baseline_tasks(w.queries),
        sizes=lambda w: plan.queries[w.queries].all_sizes,
        fit_steps=lambda w: plan.queries[w.queries].fit_steps,
        candidates=lambda w: plan.queries[w.queries].candidates,
        steps=lambda w: plan.queries[w.queries].steps,
        wanted=lambda w: plan.queries[w.queries].wanted,
        min_gap=lambda w: plan.queries[w.queries].min_probability_gap,
        seed=study.seed,
    script:
        "../workflow/scripts/explain.py"


rule query_summary:
    input:
        model=rules.model.output[0],
        runs=rules.explain.output.query_runs,
    output:
        query_summary=f"{QUERIES}/summary.parquet",
    log:
        f"{LOGS}/query_summary/{{model}}/{{queries}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("query_summary", version=2),
        seed=study.seed,
    script:
        "../workflow/scripts/query_summary.py"


rule train_saes:
    input:
        model=rules.model.output[0],
        flows=[rules.flows.output.flows] if study.scenarios else [],
        candidates=each(rules.pick_queries.output, queries=plan.with_features),
    output:
        sae_quality=f"{MODEL}/sae_quality.parquet",
        saes=directory(f"{MODEL}/saes"),
    log:
        f"{LOGS}/train_saes/{{model}}.log",
    benchmark:
        f"{LOGS}/train_saes/{{model}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("train_saes"),
    params:
        stage=Stage("train_saes", version=2),
        text="general",
        concepts=list(plan.concepts.values()),
        files=lambda w: [plan.queries[name].pairs for name in plan.concepts],
        seed=study.seed,
        content=lambda w: digest(
            read_passages("general"), list(plan.concepts), bool(study.scenarios)
        ),
    script:
        "../workflow/scripts/train_saes.py"


rule download_saes:
    input:
        model=rules.model.output[0],
    output:
        saes=directory(f"{MODEL}/published_saes"),
    log:
        f"{LOGS}/download_saes/{{model}}.log",
    localrule: True
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("download_saes", version=1),
        releases=plan.saes.releases,
    script:
        "../workflow/scripts/download_saes.py"


rule features:
    input:
        model=rules.model.output[0],
        saes=saes_of,
        queries=rules.explain.output.queries,
        runs=rules.explain.output.query_runs,
        edges=rules.explain.output.query_edges,
        corruptions=rules.explain.output.corruptions,
        path=rules.explain.output.query_path,
    output:
        features=f"{QUERIES}/features.parquet",
        ablations=f"{QUERIES}/ablations.parquet",
    log:
        f"{LOGS}/features/{{model}}/{{queries}}.log",
    benchmark:
        f"{LOGS}/features/{{model}}/{{queries}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("features"),
    params:
        stage=Stage("features", version=2),
        concept=lambda w: plan.concepts[w.queries],
        shown_size=lambda w: plan.queries[w.queries].feature_size,
        descriptions=lambda w: plan.saes.descriptions,
        seed=study.seed,
        content=lambda w: digest(saes_of(w), sorted(plan.descriptions.items())),
    script:
        "../workflow/scripts/features.py"


rule feature_tests:
    input:
        model=rules.model.output[0],
        ablations=rules.features.output.ablations,
    output:
        feature_tests=f"{QUERIES}/feature_tests.parquet",
    log:
        f"{LOGS}/feature_tests/{{model}}/{{queries}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("feature_tests", version=2),
        min_ndf=lambda w: plan.queries[w.queries].min_ndf,
    script:
        "../workflow/scripts/feature_tests.py"


QUERY_TABLES = every([*rules.explain.output, *rules.query_summary.output], queries=plan.queries)
QUERY_TABLES += every(
    [*rules.features.output, *rules.feature_tests.output], queries=plan.with_features
)
if plan.trains_saes:
    QUERY_TABLES += every(rules.train_saes.output.sae_quality)
