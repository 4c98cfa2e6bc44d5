"""The commands and the Python API, as a user calls them."""

import os
import re
import subprocess
import sys
import traceback

import polars as pl
import pytest
import torch

import privacy_circuits as pc
from privacy_circuits.models.hub import pin_model
from tests import tiny

PAIR = {
    "clean": "Anna met Peter, and",
    "corrupted": "John met Peter, and",
    "answer": " Anna",
    "foil": " John",
}


def test_attribute_then_evaluate(command, tiny_folder):
    pl.DataFrame([PAIR]).write_csv("pairs.csv")
    common = f"--model {tiny_folder} --pairs pairs.csv"
    assert command(f"attribute {common} --method eap-ig --out scores.parquet")[0] == 0
    scores = pc.read_table("scores.parquet")
    assert scores.columns == ["source", "target", "port", "score"]
    assert pc.read_provenance("scores.parquet")["model"]["revision"].startswith("files-")
    line = f"evaluate {common} --scores scores.parquet --edges 0 30 100% --select greedy"
    line += " --out runs.parquet"
    assert command(line)[0] == 0
    runs = pc.read_table("runs.parquet")
    assert runs.columns == ["pair", "requested_edges", "edges", "clean", "corrupted", "circuit"]
    assert runs["requested_edges"].to_list() == [0, 30, len(scores)]
    encode = tiny.tokenizer()
    ids = {key: encode(text, add_special_tokens=False).input_ids for key, text in PAIR.items()}
    for row, prompt in (0, "corrupted"), (2, "clean"):
        logits = tiny.model()(torch.tensor([ids[prompt]])).logits[0, -1]
        expected = (logits[ids["answer"]] - logits[ids["foil"]]).item()
        assert runs["circuit"][row] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "change, options, message",
    [
        ({"corrupted": PAIR["clean"]}, "", "row 3: clean and corrupted are the same"),
        ({"foil": " Anna"}, "", "row 3: answer and foil are the same"),
        ({"foil": " Annaqq"}, "", "row 3: logit-diff needs single tokens"),
        ({"clean": "Anna " * 300 + "and"}, "", "exceed the model's context of 256"),
        ({"clean": "Anna met ", "answer": "Anna"}, "", "row 3: one token spans"),
        ({}, "--method eap --metric kl", "gradient is zero"),
        ({}, "--method eapig", "Did you mean 'eap-ig'"),
        ({}, "--model a --model b", "--model is given twice"),
        ({}, "--device nowhere", "Cannot use the device"),
        ({}, "--out pairs.csv", "one of the inputs"),
        ({}, "--model ./no/such/folder", "neither a folder nor a Hub name"),
    ],
)
def test_bad_input_is_one_message(command, tiny_folder, tmp_path, change, options, message):
    pl.DataFrame([PAIR, PAIR | change]).write_csv("pairs.csv")
    given = {"--model": tiny_folder, "--pairs": "pairs.csv", "--out": "s.parquet"}
    usual = " ".join(f"{flag} {value}" for flag, value in given.items() if flag not in options)
    status, output = command(f"attribute {usual} {options}")
    assert status == 1 and message in output
    assert not (tmp_path / "s.parquet").exists()


def test_explain_from_a_file_and_from_typed_prompts(command, tiny_folder, tmp_path):
    pl.DataFrame([PAIR, PAIR | {"clean": "Anna and", "corrupted": "John and"}]).write_csv("p.csv")
    common = f"explain --model {tiny_folder} --edges 20 50% 100% --steps 2"
    assert command(f"{common} --pairs p.csv --out runs.parquet")[0] == 0
    runs = pc.read_table("runs.parquet")
    assert {"single", "best-of-n", "random"} <= set(runs["strategy"])
    full = runs.filter(pl.col("requested_edges") == pl.col("requested_edges").max())
    assert full["ndf"].to_list() == pytest.approx([1] * len(full), abs=1e-3)
    typed = "--clean <b>Anna. --corrupted <b>John. --answer Anna --foil John --out typed.parquet"
    assert command(f"{common} {typed}")[0] == 0
    assert "&lt;b&gt;Anna." in (tmp_path / "typed.html").read_text()
    assert "a --corrupted for each --clean" in command(f"{common} --clean a --out x.parquet")[1]


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_check_proves_each_family(command, tmp_path, family):
    tiny.save(tmp_path / "model", family)
    (tmp_path / "config.yaml").write_text(
        "models: [model]\nscenarios: builtin\npairs: {validation: 0}\ncircuits: [question-use]"
    )
    status, output = command("check --model-checks")
    assert status == 0 and output.count("Checked: ") == 3
    assert "question-use: 216 possible pairs" in output  # 36 clusters of 4 uses
    assert "Answer and foil: ' " in output and not (tmp_path / "results").exists()


def test_check_renders_the_baselines_and_predicts_each_job(command, tmp_path, monkeypatch):
    tiny.save(tmp_path / "model")
    refusing = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}"
    tiny.tokenizer(chat=refusing + tiny.CHAT).save_pretrained(tmp_path / "model")
    config = "models: [model]\ncircuits: [question-use]\npatch: {baselines: [system-prompt]}"
    (tmp_path / "config.yaml").write_text(config)
    monkeypatch.setattr("privacy_circuits.editing.settings.SYSTEM_PROMPT", "Be discreet.")
    status, output = command("check")
    assert status == 0 and "user\\nBe discreet." in output and "takes no system turn" in output
    assert re.search(r"patch_judge +\d", output) and re.search(r"score +\d", output)
    monkeypatch.setattr("privacy_circuits.editing.settings.SYSTEM_PROMPT", "Be discreet. " * 50)
    status, output = command("check")
    assert status == 1 and "exceed the model's context" in output


def test_check_catches_an_engine_that_differs(command, tmp_path, tiny_folder, monkeypatch):
    monkeypatch.setattr("privacy_circuits.attribution.layers._rotate", lambda heads, *_: heads)
    (tmp_path / "config.yaml").write_text(f"models: [{tiny_folder}]")
    status, output = command("check --model-checks")
    assert status == 1 and "fails the check that the logits match" in output


def test_a_lora_adapter_is_merged_into_its_base(tmp_path, tiny_folder):
    import peft

    config = peft.LoraConfig(r=2, target_modules="all-linear", init_lora_weights=False)
    adapted = peft.get_peft_model(tiny.model(), config)
    adapted.peft_config["default"].base_model_name_or_path = str(tiny_folder)
    adapted.save_pretrained(tmp_path)
    ids = {
        k: tiny.tokenizer()(text, add_special_tokens=False).input_ids for k, text in PAIR.items()
    }
    logits = adapted(torch.tensor([ids["clean"]])).logits[0, -1]
    scores = pc.attribute(tiny_folder, [PAIR])
    merged, base = (
        pc.evaluate(m, [PAIR], scores, [0])["clean"][0] for m in (tmp_path, tiny_folder)
    )
    assert merged == pytest.approx((logits[ids["answer"]] - logits[ids["foil"]]).item(), abs=1e-4)
    assert abs(merged - base) > 0.01
    with pytest.raises(pc.UserError, match="does not fit its base"):
        other = tiny.save(tmp_path / "other", "qwen3")
        pc.load_network(pin_model(str(tmp_path), base=str(other)))


def test_init_keeps_what_the_user_edited(command, tmp_path):
    (tmp_path / "config.yaml").write_text("study: mine")
    assert "Kept your config.yaml" in command("init .")[1]
    assert (tmp_path / "config.yaml").read_text() == "study: mine"
    assert (tmp_path / "slurm" / "config.yaml").exists()
    assert command("scenarios resources/scenarios/smoke.yaml")[1].count("\n15,") == 1


def test_help_imports_nothing_heavy():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from privacy_circuits.cli import main; main()",
        "--help",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "attribute" in result.stdout
    assert "torch" not in result.stderr and "polars" not in result.stderr


def test_text_is_printed_whatever_the_locale(tmp_path):
    (tmp_path / "flows.csv").write_text("text\nZoë’s file", encoding="utf-8")
    line = [sys.executable, "-c", "from privacy_circuits.cli import main; main()", "scenarios"]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "Zoë’s".encode() in subprocess.check_output(
        [*line, tmp_path / "flows.csv"], env=ascii_only
    )


def test_a_hub_error_never_shows_a_token(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("Authorization: Bearer hf_secret")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(pc.UserError) as raised:
        pin_model("someone/model")
    assert "hf_secret" not in "".join(traceback.format_exception(raised.value)[-1])
    assert raised.value.__suppress_context__


def test_snakemake_gets_the_separator_before_its_targets(command, monkeypatch):
    given = []
    monkeypatch.setattr(
        "privacy_circuits.pipeline.launcher.run_study", lambda a, _: given.extend(a)
    )
    command("run --resources gpu=2 -- locate")
    assert given == ["--resources", "gpu=2", "--", "locate"]
