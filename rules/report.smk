from privacy_circuits.pipeline.stages.report import Report


rule report:
    input:
        every(MODEL + "/model.json"),
        BIAS_TABLES,
        CIRCUIT_TABLES,
        OVERLAP_TABLES,
        PATCH_RESULTS,
        QUERY_TABLES,
    output:
        page=report(STUDY + "/report.html", category="Report"),
        figures=report(directory(STUDY + "/figures"), patterns=["{name}.svg"], category="Figures"),
        pages=directory(STUDY + "/queries"),
    log:
        LOGS + "/report.log",
    params:
        **stage(Report, "report/templates/*"),
    script:
        "../workflow/scripts/stage.py"
