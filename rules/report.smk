from privacy_circuits.models.compute import Compute


rule report:
    input:
        every(rules.model.output),
        BIAS_TABLES,
        PROBE_TABLES,
        CIRCUIT_TABLES,
        OVERLAP_TABLES,
        PATCH_RESULTS,
        DISCLOSURE_TABLES,
        QUERY_TABLES,
    output:
        page=report(str(study.front / "report.html"), category="Report"),
        verdict=str(study.front / "verdict.json"),
        csv=str(study.front / "worst-flows.csv"),
        workbook=str(study.front / "worst-flows.xlsx"),
        junit=f"{STUDY}/junit.xml",
        figures=report(directory(f"{STUDY}/figures"), patterns=["{name}.svg"], category="Figures"),
        pages=directory(f"{STUDY}/queries"),
    log:
        f"{LOGS}/report.log",
    conda:
        "../envs/workflow.yaml"
    params:
        stage=Stage("report", version=3),
        study=study.model_copy(update={"compute": Compute(), "custom": {}}),
        tasks=plan.tasks,
        policy_sha256=plan.policy_sha256,
        content=plan.with_features,
    script:
        "../workflow/scripts/report.py"
