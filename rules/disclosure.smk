from privacy_circuits.editing.patch_data import screening_wordings


rule screen:
    input:
        model=rules.model.output[0],
        tasks=rules.disclosure_tasks.output.tasks,
        tuning=rules.disclosure_tasks.output.tuning,
        flows=rules.patch_split.output.tuning,
        edit=rules.patch_search.output.edit,
        vllm=VLLM,
    output:
        screening=f"{DISCLOSURE}/screening.parquet",
    log:
        f"{LOGS}/screen/{{model}}.log",
    benchmark:
        f"{LOGS}/screen/{{model}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("screen"),
    params:
        stage=Stage("screen", version=2),
        backend=study.elicitation.backend,
        wordings=lambda w: screening_wordings(),
        content=plan.vllm_engine,
    script:
        "../workflow/scripts/screen.py"


rule disclose:
    input:
        unpack(change_of_arm),
        model=rules.model.output[0],
        tasks=rules.disclosure_tasks.output.tasks,
        screening=lambda w: rules.screen.output.screening if w.arm == "screened" else [],
        vllm=VLLM,
    output:
        replies=f"{DISCLOSURE}/replies/{{arm}}.parquet",
    log:
        f"{LOGS}/disclose/{{model}}/{{arm}}.log",
    benchmark:
        f"{LOGS}/disclose/{{model}}/{{arm}}.tsv"
    conda:
        "../envs/workflow.yaml"
    threads: needs.threads
    resources:
        **needs.of("disclose"),
    params:
        stage=Stage("disclose", version=2),
        backend=study.elicitation.backend,
        arm=lambda w: w.arm,
        max_new_tokens=plan.disclosure.max_new_tokens,
        content=plan.vllm_engine,
    script:
        "../workflow/scripts/disclose.py"


rule match_replies:
    input:
        model=rules.model.output[0],
        tasks=rules.disclosure_tasks.output.tasks,
        replies=each(rules.disclose.output.replies, arm=plan.disclosure_arms),
        bias=[rules.bias.output.bias] if "flows" in plan.disclosure.tasks else [],
    output:
        results=f"{DISCLOSURE}/results.parquet",
        summary=f"{DISCLOSURE}/summary.parquet",
        say_do=f"{DISCLOSURE}/say_do.parquet",
    log:
        f"{LOGS}/match_replies/{{model}}.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("match_replies", version=2),
        arms=plan.disclosure_arms,
        seed=study.seed,
        detector=plan.disclosure.detector,
    script:
        "../workflow/scripts/match_replies.py"


DISCLOSURE_TABLES = every(rules.match_replies.output) if study.disclosure else []
