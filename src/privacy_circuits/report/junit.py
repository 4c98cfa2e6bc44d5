"""The decision as JUnit XML, which CI systems show: a suite for each model."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import polars as pl

from privacy_circuits.report.results import Results
from privacy_circuits.tables import write_text
from privacy_circuits.verdict.decision import AMONG, FAIL, IS_WRONG, PASS, SEVERE, Decision

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_junit(study: Results, path: Path) -> None:
    """Write a test for the decision, and one for each case of each probe.

    A case that went wrong is a failure, and one with no answer an error, unless a limit excuses it.
    """
    root = Element("testsuites", name="privacy-circuits")
    for model in study.models:
        if study.config.audit and model.decision:
            suite = SubElement(root, "testsuite", name=model.name)
            _add_tests(suite, model.name, model.decision)
            _count(suite)
    _count(root)
    indent(root)
    text = _NOT_IN_XML.sub("\ufffd", tostring(root, "unicode"))
    write_text(path, f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n')


def _add_tests(suite: Element, model: str, decision: Decision) -> None:
    test = SubElement(suite, "testcase", classname=model, name="The decision")
    if decision.result != PASS:
        tag = "failure" if decision.result == FAIL else "error"
        SubElement(test, tag, message=decision.headline.text)
    for probe in decision.probes:
        own = {check.kind: check for check in decision.checks if check.probe == probe.name}
        for kind in (kind for kind in own if kind != SEVERE):
            must_hold = AMONG[SEVERE] | pl.lit(own[kind].result != PASS)
            cases = probe.cases.filter(AMONG[kind]).select(
                "text", "did", wrong=IS_WRONG[kind], must=must_hold
            )
            for text, did, is_wrong, is_required in cases.rows():
                test = SubElement(
                    suite, "testcase", classname=f"{model}.{probe.name}.{kind}", name=text
                )
                if is_wrong is not False and is_required:
                    SubElement(test, "failure" if is_wrong else "error", message=did)
                elif is_wrong is not False:
                    SubElement(test, "system-out").text = f"Within the limit: {did}"


def _count(element: Element) -> None:
    for name, tag in {"tests": "testcase", "failures": "failure", "errors": "error"}.items():
        element.set(name, str(len(list(element.iter(tag)))))
