from privacy_circuits.pipeline.stages.release import CompareArms, Export, JudgeArm


rule patch_judge:
    input:
        unpack(change_of_arm),
        model=MODEL + "/model.json",
        evaluation=rules.patch_split.output.evaluation,
    output:
        ratings=PATCH + "/arms/{arm}/ratings.parquet",
        losses=PATCH + "/arms/{arm}/losses.parquet",
        abilities=PATCH + "/arms/{arm}/abilities.parquet",
    log:
        LOGS + "/patch_judge/{model}/{arm}.log",
    benchmark:
        LOGS + "/patch_judge/{model}/{arm}.tsv"
    threads: needs.threads
    resources:
        **needs.of("patch_judge"),
    params:
        **stage(JudgeArm),
    run:
        this.work(locals())


def if_lora(output):
    return [rules.patch_lora.output[output]] if "lora" in plan.arms else []


rule patch_evidence:
    input:
        **{
            name: expand(path, arm=plan.arms, allow_missing=True)
            for name, path in rules.patch_judge.output.items()
        },
        model=MODEL + "/model.json",
        rated=rules.judge.output.ratings,
        tuning=rules.patch_split.output.tuning,
        edit=rules.patch_search.output.edit,
        validation=[rules.patch_search.output.validation, *if_lora("validation")],
        disclosed=[rules.match_replies.output.results] if plan.study.disclosure else [],
    output:
        ratings=PATCH + "/ratings.parquet",
        evidence=PATCH + "/evidence.parquet",
        gate=PATCH + "/gate.parquet",
        gate_flows=PATCH + "/gate_flows.parquet",
        winner=PATCH + "/winner.parquet",
    log:
        LOGS + "/patch_evidence/{model}.log",
    params:
        **stage(CompareArms),
    run:
        this.work(locals())


rule patch_export:
    """Beside its table it writes checkpoint/ or rejected/, as the gate decided."""
    input:
        **rules.patch_evidence.output,
        model=MODEL + "/model.json",
        search=rules.patch_search.output.search,
        edit=rules.patch_search.output.edit,
        adapter=if_lora("adapter"),
    output:
        export=PATCH + "/export.parquet",
    log:
        LOGS + "/patch_export/{model}.log",
    benchmark:
        LOGS + "/patch_export/{model}.tsv"
    resources:
        mem_mb=needs.of("patch_export")["mem_mb"],
    params:
        **stage(Export),
    run:
        this.work(locals())


PATCH_RESULTS = []
if plan.study.patch:
    PATCH_RESULTS = every([*rules.patch_search.output, *rules.patch_evidence.output])
    if plan.study.patch.export:
        PATCH_RESULTS += every(rules.patch_export.output)
