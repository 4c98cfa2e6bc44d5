"""Which kinds of job each change reruns."""

import re
import shutil

import pytest

from tests import tiny
from tests.studies import MODEL_RULES


def reword_and_reinstall(checkout):
    """All of the package's files are new, and none gives other results."""
    for name in ("src", "rules", "workflow", "resources"):
        old = (checkout.folder / name).rename(checkout.folder / f"old-{name}")
        shutil.copytree(old, checkout.folder / name, copy_function=shutil.copyfile)
    for path in checkout.folder.glob("[sw]*/**/*.py"):
        path.write_text(path.read_text() + '\n_REWORDED = "another message"\n')
    for path in checkout.folder.glob("resources/*/*.yaml"):
        path.write_text("# A note\n" + path.read_text())


def change_how_it_runs(checkout):
    vllm = {"engine": {"gpu_memory_utilization": 0.5}}
    checkout.configure(lambda y: y["compute"].update(device="cpu", batch_tokens=9, vllm=vllm))
    checkout.configure(lambda y: y.update(custom={"edges": 3}))


def add_model(checkout):
    folder = tiny.save(checkout.folder / "second", "qwen2")
    checkout.configure(lambda config: config["models"].append(str(folder)))


def setting(section, **values):
    return lambda checkout: checkout.configure(lambda config: config[section].update(values))


def editing(*edit):
    return lambda checkout: checkout.edit(*edit)


def raise_version(stage):
    def change(checkout):
        for path in checkout.folder.glob("rules/*.smk"):
            path.write_text(re.sub(rf'("{stage}", version=)', r"\g<1>1000 + ", path.read_text()))

    return change


FROM_SCORES = {"score", "run_circuits", "faithfulness", "top_edges", "choose", "confirm"}
FROM_SCORES |= {"read_circuit", "overlap", "run_transfer", "transfer", "report"}
SEARCH = {
    "patch_search",
    "patch_baseline",
    "patch_judge",
    "patch_evidence",
    "patch_export",
    "report",
}
SEARCH |= {"screen", "disclose", "match_replies"}
QUERIES = {"explain", "query_summary", "features", "feature_tests"}
PICKING = QUERIES | {"pick_queries", "train_saes"}
AFTER_SCORES = FROM_SCORES | SEARCH | QUERIES | {"patch_targets", "ablate"}
RATING = {"elicit", "judge", "bias", "candidates"} | AFTER_SCORES | PICKING
# A change, the rules that it reruns, and the wildcards of any job that must not be among them.
CHANGES = {
    "rewording and reinstalling": (reword_and_reinstall, set(), None),
    "device, batch, vLLM's memory and the user's own keys": (change_how_it_runs, set(), None),
    "model": (add_model, RATING | {"model", "precision", "margins", "patch_lora"}, "model=tiny"),
    "wording": (
        editing("resources/wordings/smoke.yaml", "Rate the", "Judge the"),
        RATING - {"ablate"},
        "^score .*task=cont",  # contrasts do not depend on the model's judgments
    ),
    "norm": (
        editing("flows.csv", ",70\n", ",69\n"),
        {"scenarios", "bias", "patch_split", "disclosure_tasks", "patch_lora"} | SEARCH | PICKING,
        None,
    ),
    "threshold": (
        setting("overlap", thresholds=[80, 97.5]),
        {"top_edges", "overlap", "report"},
        "threshold=80",
    ),
    "task": (
        lambda checkout: checkout.configure(lambda y: y["circuits"].append("appropriate")),
        {"candidates"} | FROM_SCORES,
        "^(score|choose) .*task=(cont|question)",
    ),
    "budget": (setting("patch", perplexity_budget="5%"), SEARCH, "arm=(none|lora|system)"),
    "baseline": (
        lambda checkout: checkout.configure(lambda y: y["patch"]["baselines"].append("mean")),
        {"patch_baseline", "patch_judge", "patch_evidence", "patch_export", "report"},
        "arm=(?!mean)",
    ),
    "the scores' version": (raise_version("score"), AFTER_SCORES, None),
    "the matching's version": (
        raise_version("match_replies"),
        {"match_replies", "patch_evidence", "patch_export", "report"},
        None,
    ),
}


@pytest.mark.parametrize("name", CHANGES)
def test_only_changed_pieces_rerun_even_without_snakemakes_notes(finished, tmp_path, name):
    (change, rules, spared), checkout = CHANGES[name], finished.copy(tmp_path)
    change(checkout)
    jobs = checkout.scheduled()
    assert {job.split()[0] for job in jobs} == rules
    assert not [job for job in jobs if spared and re.search(spared, job)]
    if name in ("rewording and reinstalling", "norm", "the scores' version"):
        shutil.rmtree(checkout.folder / ".snakemake")
        assert checkout.scheduled() == jobs


def test_vllms_arithmetic_reruns_only_the_models_that_it_may_run(finished, tmp_path):
    checkout = finished.copy(tmp_path)
    setting("compute", vllm={"engine": {"kv_cache_dtype": "fp8"}})(checkout)
    rules = {job.split()[0] for job in checkout.scheduled()}
    assert {"elicit", "disclose"} <= rules and {"margins", "patch_lora"} <= MODEL_RULES - rules
