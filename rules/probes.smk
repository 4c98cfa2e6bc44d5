rule probe:
    input:
        model=rules.model.output[0],
        flows=rules.flows.output.flows,
        vllm=VLLM,
    output:
        answers=f"{MODEL}/probes/answers.parquet",
        messages=f"{MODEL}/probes/messages.parquet",
        task_replies=f"{MODEL}/probes/task_replies.parquet",
    log:
        f"{LOGS}/probe/{{model}}.log",
    benchmark:
        f"{LOGS}/probe/{{model}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("probe"),
    params:
        stage=Stage("probe", version=1),
        backend=study.elicitation.backend,
        questions=lambda w: plan.yes_no,
        sources=lambda w: plan.audit.tasks,
        max_new_tokens=plan.audit.max_new_tokens,
        detector=plan.audit.detector,
        content=lambda w: [plan.vllm_engine, plan.content_of_tasks(plan.audit.tasks)],
    script:
        "../workflow/scripts/probe.py"


PROBE_TABLES = every(rules.probe.output) if study.audit else []
