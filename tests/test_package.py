"""The wheel, installed away from the checkout, does the main job."""

import os
import subprocess
import sys

import pytest

from privacy_circuits.files.documents import workflow_root


@pytest.mark.slow
def test_init_and_run_from_a_wheel(tmp_path, tiny_folder):
    def call(*command, **options):
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert result.returncode == 0, result.stderr[-4000:]
        return result.stdout + result.stderr

    site, study = tmp_path / "site", tmp_path / "my study"
    call(
        sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, workflow_root()
    )
    call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--target",
        site,
        *tmp_path.glob("*.whl"),
    )
    installed = {"env": os.environ | {"PYTHONPATH": str(site)}}
    call(site / "bin/privacy-circuits", "init", study, **installed)
    arguments = "run", "--configfile", "studies/smoke.yaml", "--config", f"models={tiny_folder}"
    output = call(site / "bin/privacy-circuits", *arguments, cwd=study, **installed)
    assert str(site / "privacy_circuits/bundled/profiles/default") in output
    assert (study / "results/smoke/report.html").exists()
    assert "Nothing to be done" in call(
        site / "bin/privacy-circuits", *arguments, cwd=study, **installed
    )
    call(
        site / "bin/privacy-circuits",
        *arguments,
        "--report",
        "snakemake.html",
        cwd=study,
        **installed,
    )
    assert "judgments.svg" in (study / "snakemake.html").read_text()
