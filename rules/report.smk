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
    params:
        settings=plan.report,
        code=code("report", "report/templates/*"),
    script:
        "../workflow/scripts/report.py"
