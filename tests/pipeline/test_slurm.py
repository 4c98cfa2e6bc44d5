"""The tiny study through a real SLURM. Run it as `.ci/slurm pytest -m slurm`."""

import re
import subprocess

import pytest

from tests.studies import MODEL_RULES, Checkout, assert_same_tables

pytestmark = pytest.mark.slurm


def scontrol(*arguments):
    return subprocess.check_output(["scontrol", "--oneliner", "show", *arguments], text=True)


def test_a_cluster_gives_the_same_tables_as_a_local_run(finished, tmp_path):
    assert "privacy-circuits-test" in scontrol("config"), "this test must never use a real cluster"
    checkout = Checkout.create(tmp_path, finished.folder / "tiny")
    checkout.configure(lambda config: config.update(circuits=config["circuits"][:1]))
    checkout.configure(lambda config: config["overlap"].update(transfer_sizes=[]))
    # What a user would do: the GPU's partition goes into the profile, and nowhere else.
    checkout.edit("slurm/config.yaml", "# slurm-status-command", "slurm-status-command")
    checkout.edit("slurm/config.yaml", "# slurm_partition: cpu", "slurm_partition: main")
    impatient = "--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=2"
    checkout.snakemake("--profile", "slurm", "--retries=0", *impatient)
    tables, local = checkout.tables(), finished.tables()
    assert len(tables) > 20
    assert_same_tables({name: local[name] for name in tables}, tables, rel_tol=1e-4, abs_tol=1e-5)

    jobs = {
        re.search(r"Comment=rule_(\w+?)(_wildcards|\s)", job)[1]: job
        for job in scontrol("job").splitlines()
    }
    assert {"elicit", "score", "judge", "report"} <= set(jobs)
    assert not {"model", "scenarios", "flows"} & set(jobs)  # downloads stay on the login node
    for rule, job in jobs.items():
        assert ("gres:gpu" in job or "gres/gpu" in job) == (rule in MODEL_RULES), rule
        assert "NumTasks=1 " in job and ("CPUs/Task=4 " in job) == (rule in MODEL_RULES)
