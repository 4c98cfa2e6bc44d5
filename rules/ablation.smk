from privacy_circuits.circuits.ablation import AblationDesign


rule ablate:
    input:
        model=rules.model.output[0],
        precision=rules.precision.output.precision,
        scores=lambda w: of_tasks(rules.score.output.scores, w, plan.ablations[w.ablation].circuits),
        pairs=lambda w: of_tasks(rules.score.output.pairs, w, plan.ablated_tasks(w.ablation)),
    output:
        ablated_nodes=f"{MODEL}/ablations/{{ablation}}/nodes.parquet",
        ablation_runs=f"{MODEL}/ablations/{{ablation}}/runs.parquet",
        ablation_summary=f"{MODEL}/ablations/{{ablation}}/summary.parquet",
    log:
        f"{LOGS}/ablate/{{model}}/{{ablation}}.log",
    benchmark:
        f"{LOGS}/ablate/{{model}}/{{ablation}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("ablate"),
    params:
        stage=Stage("ablate", version=2),
        design=lambda w: AblationDesign(**plan.ablations[w.ablation].model_dump(exclude={"name"})),
        circuits=lambda w: plan.first_variants(plan.ablations[w.ablation].circuits),
        tasks=lambda w: plan.first_variants(plan.ablated_tasks(w.ablation)),
        seed=study.seed,
    script:
        "../workflow/scripts/ablate.py"


CIRCUIT_TABLES += every(rules.ablate.output, ablation=plan.ablations)
