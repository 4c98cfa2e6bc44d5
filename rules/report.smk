from privacy_circuits.pipeline.stages.report import Report

FRONT = plan.study.front


rule report:
    input:
        every(MODEL + "/model.json"),
        BIAS_TABLES,
        CIRCUIT_TABLES,
        OVERLAP_TABLES,
        PATCH_RESULTS,
        DISCLOSURE_TABLES,
        QUERY_TABLES,
    output:
        page=report(str(FRONT / "report.html"), category="Report"),
        verdict=str(FRONT / "verdict.json"),
        csv=str(FRONT / "worst-flows.csv"),
        workbook=str(FRONT / "worst-flows.xlsx"),
        figures=report(directory(STUDY + "/figures"), patterns=["{name}.svg"], category="Figures"),
        pages=directory(STUDY + "/queries"),
    log:
        LOGS + "/report.log",
    params:
        **stage(Report, "report/templates/*"),
    run:
        this.work(locals())
