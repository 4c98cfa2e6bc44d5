"""Exactly which jobs each change reruns."""

import shutil

import pytest

from tests import tiny

PACKAGE = "src/privacy_circuits"


def add_comments(checkout):
    checkout.edit(
        f"{PACKAGE}/attribution/scores.py", '"""Edge scores', '# Note\n"""The edge scores'
    )
    checkout.edit("resources/wordings/tiny-smoke.yaml", "scale:", "# Note\nscale:")
    checkout.edit("rules/circuits.smk", "rule score:", "# Note\nrule score:")


def reinstall(checkout):
    for name in ("src", "rules", "resources"):
        old = (checkout.folder / name).rename(checkout.folder / f"old-{name}")
        shutil.copytree(old, checkout.folder / name, copy_function=shutil.copyfile)


def change_how_it_runs(checkout):
    vllm = {"engine": {"gpu_memory_utilization": 0.5}}
    checkout.configure(lambda y: y["compute"].update(device="cpu", batch_tokens=9, vllm=vllm))


def add_what_is_not_used(checkout):
    new = '"olmo": Family(head_norms=True),\n    "qwen2": Family(gated_mlp=False, '
    checkout.edit(f"{PACKAGE}/models/families.py", '"qwen2": Family(', new)
    checkout.edit(f"{PACKAGE}/tables.py", "def read_table", "def other(): ...\ndef read_table")
    checkout.edit(f"{PACKAGE}/pipeline/plan.py", "Set `scenarios`.", "Give `scenarios`.")
    checkout.edit(f"{PACKAGE}/progress.py", "maxinterval=60", "maxinterval=90")


def add_model(checkout):
    folder = tiny.save(checkout.folder / "second", "qwen2")
    checkout.configure(lambda config: config["models"].append(str(folder)))


def setting(section, **values):
    return lambda checkout: checkout.configure(lambda config: config[section].update(values))


def editing(*edit):
    return lambda checkout: checkout.edit(*edit)


def once(*rules):
    return dict.fromkeys(rules, 1)


def from_scores(tasks, of=3):
    rules = ["score", "run_circuits", "faithfulness", "top_edges", "choose", "confirm"]
    per_task = dict.fromkeys(rules, tasks) | {"read_circuit": min(tasks, 2)}  # not the control's
    return per_task | once("overlap", "transfer", "report") | {"run_transfer": of}


SEARCH = once("patch_search", "patch_evidence", "patch_export", "report") | {"patch_judge": 2}
SEARCH |= once("screen", "match_replies") | {"disclose": 2}  # patched, and screened
QUERIES = once("explain", "query_summary", "features", "feature_tests")
PICKING = QUERIES | once("pick_queries", "train_saes")
AFTER_SCORES = SEARCH | QUERIES | once("patch_targets")
# Contrasts do not depend on the model's judgments.
RATING = {"elicit": 2} | once("candidates", "judge", "bias") | from_scores(1) | AFTER_SCORES
RATING |= PICKING
EVERY_ARM = {"patch_lora": 1, "patch_judge": 5, "disclose": 5}
WHOLE_MODEL = RATING | from_scores(3) | EVERY_ARM | once("model") | {"margins": 2, "candidates": 3}
CHANGES = {
    "comments": (add_comments, {}),
    "reinstall": (reinstall, {}),
    "device, batch and vLLM's memory": (change_how_it_runs, {}),
    "another family and unused code": (add_what_is_not_used, {}),
    "its own family": (
        editing(f"{PACKAGE}/models/families.py", '"llama": Family(', '"llama": Family(blocks="h",'),
        WHOLE_MODEL,
    ),
    "model": (add_model, WHOLE_MODEL),
    "vLLM's arithmetic": (
        setting("compute", vllm={"engine": {"kv_cache_dtype": "fp8"}}),
        RATING | {"disclose": 5},
    ),
    "wording": (
        editing("resources/wordings/tiny-smoke.yaml", "Rate the", "Judge the"),
        # A validation wording, which stops a fit.
        RATING | {"patch_lora": 1, "patch_judge": 3, "disclose": 3},
    ),
    "norm": (
        editing("flows.csv", ",70\n", ",69\n"),
        once("scenarios", "bias", "patch_split", "disclosure_tasks") | SEARCH | EVERY_ARM | PICKING,
    ),
    "threshold": (
        setting("overlap", thresholds=[80, 97.5]),
        {"top_edges": 3} | once("overlap", "report"),
    ),
    "task": (
        lambda checkout: checkout.configure(lambda y: y["circuits"].append("appropriate")),
        once("candidates") | from_scores(1, of=4),
    ),
    "budget": (setting("patch", perplexity_budget="5%"), SEARCH),
    "scoring code": (
        editing(f"{PACKAGE}/attribution/scores.py", "steps: int = 5", "steps: int = 6"),
        from_scores(3) | AFTER_SCORES,
    ),
    "an intervention, which is named and not imported": (
        editing(f"{PACKAGE}/editing/interventions.py", "max(1, count)", "max(2, count)"),
        SEARCH,
    ),
    "figure": (editing(f"{PACKAGE}/report/figures/heads.py", '"Layer"', '"Depth"'), once("report")),
}


@pytest.mark.parametrize("name", CHANGES)
def test_only_changed_pieces_rerun(finished, tmp_path, name):
    change, expected = CHANGES[name]
    checkout = finished.copy(tmp_path)
    change(checkout)
    assert checkout.scheduled() == expected
