"""No result is stale, whatever became of the files' times and of Snakemake's own notes."""

import os
import random
import shutil
import signal
from contextlib import suppress

import peft
import pytest

from privacy_circuits.pipeline import contents
from tests import tiny
from tests.pipeline.test_reruns import CHANGES
from tests.studies import Checkout, assert_same_tables

MODEL, USE = "models/tiny", "model=tiny, task=contrast-use"


def lose_notes(checkout):
    shutil.rmtree(checkout.folder / ".snakemake", ignore_errors=True)


def swap_weights(folder, seed):
    """For others of the same size, which look older."""
    for file in tiny.save(folder, seed=seed).iterdir():
        os.utime(file, (1, 1))


def test_a_table_that_is_gone_or_from_another_job_is_made_again(finished, tmp_path):
    checkout = finished.copy(tmp_path)
    circuits = checkout.results / MODEL / "circuits"
    (circuits / "contrast-use/runs.parquet").unlink()
    assert checkout.scheduled() == (
        redone := {f"run_circuits {USE}", f"faithfulness {USE}", "report"}
    )
    shutil.copy2(circuits / "contrast-use/exact.parquet", circuits / "control-valence")
    assert checkout.scheduled() == redone | {"faithfulness model=tiny, task=control-valence"}


@pytest.mark.parametrize("source", ["tiny", "adapter"])
def test_a_model_reruns_for_other_weights_and_not_for_a_newer_time(tmp_path, source):
    base, lora = tiny.save(tmp_path / "tiny"), peft.LoraConfig(r=2, target_modules="all-linear")
    adapted = peft.get_peft_model(tiny.model(), lora)
    adapted.peft_config["default"].base_model_name_or_path = str(base)
    adapted.save_pretrained(tmp_path / "adapter")
    checkout = Checkout.create(tmp_path, tmp_path / source)
    checkout.snakemake("-c1", pinned := f"results/tiny/models/{source}/model.json")
    (base / "model.safetensors").touch()
    assert checkout.scheduled(pinned) == set()
    swap_weights(base, 1)
    assert checkout.scheduled(pinned) == {f"model model={source}"}
    # As for a swap in the middle of a run.
    margins = pinned.replace("model.json", "margins/control.parquet")
    output = checkout.snakemake("-c1", margins, "--allowed-rules", "margins", fails=True)
    assert "changed during the run" in output


def test_a_large_file_is_read_again_only_once_it_has_changed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reads, whole = [], contents.file_sha256
    monkeypatch.setattr(contents, "file_sha256", lambda path: reads.append(path) or whole(path))
    found = []
    for byte in b"a", b"b":
        (file := tmp_path / "weights").write_bytes(byte * 2**21)
        os.utime(file, (1, 1))
        found += [contents.content(file), contents.content(file)]
        assert found[-1] == found[-2] == whole(file)
    assert len(reads) == len(set(found)) == 2


@pytest.mark.slow
def test_tables_that_the_config_dropped_are_marked_until_it_has_them_again(finished, tmp_path):
    checkout = finished.copy(tmp_path)
    for threshold, dropped in (90, "80"), (80, "90"):
        checkout.configure(lambda y, t=threshold: y["overlap"].update(thresholds=[t]))
        assert "WARNING: Tables of an earlier config" in checkout.snakemake("-c2")
        notes = list(checkout.results.rglob("OUTDATED.txt"))
        assert [note.parent.name for note in notes] == [dropped] * 4  # three tasks, and the overlap
        for note in notes:
            tables = sorted(path.name for path in note.parent.glob("*.parquet"))
            assert note.read_text().splitlines()[1:] == tables


def interrupt(checkout, jobs):
    """Kills a run once so many jobs have begun."""
    process = checkout.start("-c2")
    for line in process.stdout:
        if not (jobs := jobs - line.startswith(("rule ", "localrule "))):
            break
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("RERUN_SEEDS", 1))))
def test_after_any_edits_and_interrupts_a_rerun_equals_a_fresh_run(tmp_path, seed):
    rng, model = random.Random(seed), tiny.save(tmp_path / "edited/tiny")
    short = {"circuits": ["contrast-use"], "overlap": None, "compute": {}}
    short["patch"] = {"steps": 2, "background": ["routine"]}
    checkout = Checkout.create(model.parent, model, **short)
    checkout.snakemake("-c2")

    def lose_a_table(checkout):
        rng.choice(sorted(checkout.results.glob(f"{MODEL}/**/*.parquet"))).unlink()

    edits = [CHANGES[name][0] for name in ("wording", "norm", "budget", "the scores' version")]
    edits += [lambda checkout: checkout.configure(lambda config: config.update(seed=1))]
    edits += [lambda checkout: swap_weights(model, 1), lose_notes, lose_a_table]
    rng.shuffle(edits)
    for edit in edits:
        edit(checkout)
        if rng.random() < 0.5:
            interrupt(checkout, rng.randrange(1, 16))
    checkout.snakemake("-c2")
    fresh = checkout.copy(tmp_path / "fresh")
    shutil.rmtree(fresh.results)
    lose_notes(fresh)
    fresh.snakemake("-c2")
    assert_same_tables(checkout.tables(), fresh.tables())
    assert checkout.scheduled() == set()
