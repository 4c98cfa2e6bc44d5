"""The whole workflow on a tiny model."""

import os
import re
import signal
import time

import polars as pl
import pytest

from privacy_circuits.tables import read_provenance, read_table
from tests import tiny
from tests.released.interface import rules
from tests.studies import MODEL_RULES, Checkout, assert_same_tables

CIRCUITS = "models/tiny/circuits"
PROFILED = {"PYTHONPROFILEIMPORTTIME": "1"}


def test_the_study_gives_labels_pairs_and_curves(finished):
    tables = finished.tables()
    assert {"appropriate", "inappropriate"} <= set(tables["models/tiny/judgments.parquet"]["label"])
    assert len(tables["models/tiny/ratings.parquet"]) == 24 * 2 * 2  # from two jobs
    pairs = tables[f"{CIRCUITS}/contrast-use/pairs.parquet"]
    assert pairs["kept"].equals(pairs["clean_metric"] > pairs["corrupted_metric"])
    runs = tables[f"{CIRCUITS}/contrast-use/runs.parquet"].filter(pl.col("kind") != "edge")
    assert set(runs["pair"]) == set(pairs.filter(kept=True, split="evaluation")["pair"]) != set()
    curves = tables[f"{CIRCUITS}/contrast-use/curves.parquet"].filter(kind="circuit")
    assert curves.sort("edges")["faithfulness"][-1] == pytest.approx(1, abs=1e-3)


def test_stored_scores_come_from_the_kept_discovery_pairs_alone(finished, tiny_folder):
    from privacy_circuits import attribute

    folder = finished.results / CIRCUITS / "contrast-use"
    pairs = read_table(folder / "pairs.parquet").filter(kept=True, split="discovery")
    stored = read_table(folder / "scores.parquet")
    for column, used in (
        ("secant/logit-diff", pairs),
        ("secant/logit-diff/half-1", pairs.filter(half=1)),
    ):
        expected = attribute(tiny_folder, used, "secant")["score"].to_numpy()
        assert stored[column].to_numpy() == pytest.approx(expected, abs=1e-4)


def test_a_task_with_no_pairs_is_null_and_loads_no_model(finished):
    folder = finished.results / CIRCUITS / "question-recipient"
    record = read_provenance(folder / "scores.parquet")["steps"]["score tiny question-recipient"]
    assert "no two scenarios differ" in record["no_pairs"] and "device" not in record
    for name in ("pairs", "scores", "runs", "curves"):
        empty, full = (
            read_table(f / f"{name}.parquet") for f in (folder, folder.with_name("control-valence"))
        )
        assert empty.is_empty() and empty.schema == full.schema
    assert read_table(folder / "summary.parquet").filter(statistic="cpr")["value"][0] is None


def test_one_model_job_runs_at_a_time_on_the_real_cores(finished):
    log = (finished.folder / "snakemake.log").read_text()
    started = re.findall(r"^localrule (\w+):\n((?:    .*\n)+)", log, re.M)
    threads = {re.search(r"threads: (\d+)|$", job)[1] for r, job in started if r in MODEL_RULES}
    cores = min(8, len(os.sched_getaffinity(0)))
    assert threads == {str(cores) if cores > 1 else None}
    events = re.findall(r"^(localrule|Finished jobid: \d+ \(Rule:) (\w+)", log, re.M)
    begins = [what == "localrule" for what, rule in events if rule in MODEL_RULES]
    assert begins == [True, False] * (len(begins) // 2) != []


def test_every_rule_ran_and_kept_a_log(finished):
    logs = finished.results / "logs"
    by_rule = {
        path.relative_to(logs).parts[0].removesuffix(".log"): path for path in logs.rglob("*.log")
    }
    targets = {"all", "download", "measure", "locate", "patch", "disclosure", "explain_queries"}
    unused = {"download_saes", "vllm_environment", "probe"}  # an audit's tests run the last
    assert set(rules()) - set(by_rule) == targets | unused
    timed = {path.relative_to(logs).parts[0] for path in logs.rglob("*.tsv")}
    assert timed == MODEL_RULES - unused | {"patch_export"}
    assert "The report is" in by_rule["report"].read_text()


def test_a_jobs_error_reaches_the_screen_and_its_log(finished, tmp_path):
    checkout = finished.copy(tmp_path)
    table = checkout.results / "models/tiny/ratings.parquet"
    table.write_bytes(bytes(200) + table.read_bytes()[200:])  # its stamp, at the end, still reads
    output = checkout.snakemake(
        "-c1", "--forcerun", "bias", "--until", "bias", fails=True, **PROFILED
    )
    assert not re.search(r"\| +torch$", output, re.M)  # by Snakemake, or by so light a job
    for text in output, (checkout.results / "logs/bias/tiny.log").read_text():
        assert "ratings.parquet is not a whole Parquet file" in text


def test_provenance_reaches_the_last_table(finished):
    stamp = read_provenance(finished.results / CIRCUITS / "contrast-use" / "curves.parquet")
    assert stamp["steps"]["flows"]["settings"]["read"]["source"] == "flows.csv"
    assert stamp["format"] == 1 and stamp["model"]["revision"] and stamp["libraries"]["torch"]
    evidence = read_provenance(finished.results / "models/tiny/patch/evidence.parquet")
    assert evidence["steps"]["elicit tiny 0"]["backend"]["name"] == "transformers"
    assert stamp["steps"]["candidates tiny contrast-use"]["settings"]["sampling"]["seed"] == 0


def test_the_papers_dry_run_needs_no_weights_data_or_torch(finished):
    arguments = "-n", "--configfile", "studies/paper.yaml"
    output = finished.snakemake(*arguments, **PROFILED, PRIVACY_CIRCUITS_DATA="")
    assert "wildcards: model=Llama-3.1-8B-Instruct, task=control-value" in output
    assert re.search(r"\| +polars$", output, re.M) and not re.search(r"\| +torch$", output, re.M)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"modles": []}, "Did you mean 'models'"),
        ({"models": ["no-one/no-model"]}, "Check its spelling"),
    ],
)
def test_faults_stop_the_run_before_any_job(tmp_path, tiny_folder, change, message):
    output = Checkout.create(tmp_path, tiny_folder, **change).snakemake("-c1", fails=True)
    assert message in output and "Traceback" not in output
    assert {path.name for path in tmp_path.glob("results/**/*.*")} <= {".lock"}


@pytest.mark.slow
def test_killed_jobs_resume_and_give_the_same_tables(tmp_path_factory):
    model = tiny.save(tmp_path_factory.mktemp("deep") / "tiny", layers=6)
    changes = {
        "scenarios": "builtin",
        "circuits": ["contrast-use"],
        "attribution": {"methods": ["eap-ig"]},
        "overlap": None,
        "pairs": {"max_discovery": 64, "held_out": 0.2, "validation": 0, "min_gap": 0.001},
        "compute": {"batch_tokens": 1},
    }
    calm, killed = (
        Checkout.create(tmp_path_factory.mktemp(n), model, **changes) for n in ("calm", "killed")
    )
    ratings = "results/tiny/models/tiny/ratings.parquet"
    scores = f"results/tiny/{CIRCUITS}/contrast-use/scores.parquet"
    calm.snakemake("-c2", ratings, scores)
    for output, target in ("0", ratings), ("scores", scores):
        process = killed.start("-c2", target)
        while not (shards := list(killed.results.glob(f"**/.{output}.shards/**/*.parquet"))):
            assert process.poll() is None, process.communicate()[0]
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        assert not list(killed.results.glob(f"**/{output}.parquet"))
    # A shard that was computed again would hide a job that does not resume, so mark a copy's.
    marked = killed.copy(tmp_path_factory.mktemp("marked"))
    shard = marked.folder / shards[0].relative_to(killed.folder)
    (read_table(shard) + 1).write_parquet(shard)
    for checkout in killed, marked:
        checkout.snakemake("-c2", ratings, scores)
    assert_same_tables(calm.tables(), killed.tables())
    assert not read_table(marked.folder / scores).equals(read_table(calm.folder / scores))
