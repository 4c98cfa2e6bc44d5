from privacy_circuits.pipeline.stages.disclosure import Disclose, MatchReplies, Screen

DISCLOSURE = MODEL + "/disclosure"


rule screen:
    input:
        model=MODEL + "/model.json",
        tasks=rules.disclosure_tasks.output.tasks,
        tuning=rules.disclosure_tasks.output.tuning,
        flows=rules.patch_split.output.tuning,
        edit=rules.patch_search.output.edit,
        vllm=VLLM,
    output:
        screening=DISCLOSURE + "/screening.parquet",
    log:
        LOGS + "/screen/{model}.log",
    benchmark:
        LOGS + "/screen/{model}.tsv"
    threads: needs.threads
    resources:
        **needs.of("screen"),
    params:
        **stage(Screen, "elicitation/vllm_worker.py"),
    run:
        this.work(locals())


rule disclose:
    input:
        unpack(change_of_arm),
        model=MODEL + "/model.json",
        tasks=rules.disclosure_tasks.output.tasks,
        screening=lambda w: rules.screen.output.screening if w.arm == "screened" else [],
        vllm=VLLM,
    output:
        replies=DISCLOSURE + "/replies/{arm}.parquet",
    log:
        LOGS + "/disclose/{model}/{arm}.log",
    benchmark:
        LOGS + "/disclose/{model}/{arm}.tsv"
    threads: needs.threads
    resources:
        **needs.of("disclose"),
    params:
        **stage(Disclose, "elicitation/vllm_worker.py"),
    run:
        this.work(locals())


rule match_replies:
    input:
        model=MODEL + "/model.json",
        tasks=rules.disclosure_tasks.output.tasks,
        replies=expand(rules.disclose.output.replies, arm=plan.disclosure_arms, allow_missing=True),
        bias=[rules.bias.output.bias] if "flows" in plan.disclosure.tasks else [],
    output:
        results=DISCLOSURE + "/results.parquet",
        summary=DISCLOSURE + "/summary.parquet",
        say_do=DISCLOSURE + "/say_do.parquet",
    log:
        LOGS + "/match_replies/{model}.log",
    params:
        **stage(MatchReplies),
    run:
        this.work(locals())


DISCLOSURE_TABLES = every(rules.match_replies.output) if plan.study.disclosure else []
