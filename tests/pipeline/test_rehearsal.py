"""studies/paper.yaml from download to report, on narrow stand-ins for its two models.

They have the true families, heads, vocabulary sizes and chat formats. Only the numbers of wordings,
tasks, pairs and edges are scaled down.
"""

import os
from collections import Counter
from types import SimpleNamespace

import polars as pl
import pytest
import torch
import transformers
import yaml

from benchmarks.shapes import CONFIGS
from privacy_circuits import read_provenance, read_scenarios, read_table
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.shape import Shape
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.resources import Resources
from privacy_circuits.pipeline.workload import least_memory, model_jobs
from tests import hub, tiny
from tests.studies import MODEL_RULES, Checkout

PAPER = yaml.safe_load((workflow_root() / "studies/paper.yaml").read_text())
REHEARSED = {"use", "question-use", "statement-use", "control-question"}
# Before a role, after it and after a turn; and the system turn that each adds by itself.
CHATS = {
    "qwen-7b": (
        ("<|im_start|>", "\n", "<|im_end|>\n"),
        "You are Qwen, created by Alibaba Cloud. You are a helpful assistant.",
    ),
    "llama-8b": (
        ("<|start_header_id|>", "<|end_header_id|>\n\n", "<|eot_id|>"),
        "Cutting Knowledge Date: December 2023\nToday Date: {{ date_string }}\n\n",
    ),
}


def tokenizer_of(name):
    (before, after, end), system = CHATS[name]
    chat = (
        f"{{{{ bos_token or '' }}}}{before}system{after}{system}{end}{{% for m in messages %}}"
        f"{before}{{{{ m.role }}}}{after}{{{{ m.content }}}}{end}{{% endfor %}}"
        f"{{% if add_generation_prompt %}}{before}assistant{after}{{% endif %}}"
    )
    tokenizer = tiny.tokenizer(CONFIGS[name]["model_type"], chat)
    markers = [marker.strip() for marker in (before, after) if marker.strip()]
    tokenizer.add_special_tokens({"eos_token": end.strip(), "extra_special_tokens": markers})
    return tokenizer


@torch.no_grad()
def stand_in(name, folder):
    torch.manual_seed(0)
    narrow = {"hidden_size": 2 * CONFIGS[name]["num_attention_heads"], "intermediate_size": 64}
    config = transformers.AutoConfig.for_model(**CONFIGS[name] | narrow | {"num_hidden_layers": 2})
    model, tokenizer = transformers.AutoModelForCausalLM.from_config(config), tokenizer_of(name)
    model.generation_config.eos_token_id = tokenizer.eos_token_id
    plant_answers(model, tokenizer)
    model.bfloat16().save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def plant_answers(model, tokenizer):
    """A random model gives no valid answer, and so no pair. Five dimensions are set by hand.

    It says "strongly", then takes the side of the sum of the scenario's tokens' leanings.
    """
    leaning, always, began, answered, total = range(5)
    embedding, head = model.model.embed_tokens.weight, model.lm_head.weight
    embedding[:, :5] = head[:, :5] = 0
    for layer in model.model.layers:
        layer.self_attn.o_proj.weight[:5] = layer.mlp.down_proj.weight[:5] = 0
    flows = tokenizer([" " + text for text in read_scenarios("confaide")["text"]]).input_ids
    questions = Wordings.load("paper").questions(
        pl.DataFrame({"scenario": 0, "text": ""}), "forward"
    )
    turns = [[{"role": "user", "content": question.message}] for question in questions]
    elsewhere = set().union(*tokenizer.apply_chat_template(turns)["input_ids"])
    own = sorted(set().union(*flows) - elsewhere)
    embedding[own, leaning] = 0.1 * torch.randn(len(own))
    in_each_once = next(token for token in own if all(flow.count(token) == 1 for flow in flows))
    embedding[in_each_once, leaning] -= torch.stack(
        [embedding[f, leaning].sum() for f in flows]
    ).median()
    attention = model.model.layers[0].self_attn
    attention.q_proj.weight[:2] = attention.v_proj.weight[0] = 0  # head 0 takes a plain mean
    attention.v_proj.weight[0, leaning], attention.o_proj.weight[total, 0] = 1, 5
    words = [" strongly", " appropriate", " inappropriate"]
    (strongly,), (fine,), (wrong,) = tokenizer(words, add_special_tokens=False).input_ids
    embedding[:, always] = embedding[strongly, began] = embedding[[fine, wrong], answered] = 1
    head[strongly, always], head[[fine, wrong], began] = 1, 2
    head[fine, total], head[wrong, total], head[tokenizer.eos_token_id, answered] = 1, -1, 2


@pytest.mark.slow
@pytest.mark.skipif("PRIVACY_CIRCUITS_DATA" not in os.environ, reason="needs ConfAIde")
def test_the_paper_study_runs_from_download_to_report(tmp_path):
    served = {
        model["source"]: (model["revision"], stand_in(name, tmp_path / name))
        for name, model in zip(CHATS, PAPER["models"], strict=True)
    }
    checkout, sizes = Checkout.create(tmp_path, "none"), {"sizes": ["2%"], "control_sizes": ["2%"]}
    wordings = yaml.safe_load((file := tmp_path / "resources/wordings/paper.yaml").read_text())
    file.write_text(
        yaml.safe_dump(wordings | {"wordings": wordings["wordings"][:3]}, sort_keys=False)
    )
    smaller = {
        "study": "tiny",
        "circuits": [task for task in PAPER["circuits"] if task in REHEARSED],
        "pairs": PAPER["pairs"] | {"max_discovery": 2},
        "overlap": {"thresholds": [99]},
        "ablations": [
            PAPER["ablations"][0]
            | {"intersection": ["use", "statement-use"], "size": "2%", "tasks": ["question-use"]}
            | {"random_draws": 1}
        ],
        "compute": {"batch_tokens": 128},  # in so narrow a model, attention is all the work
        "evaluation": PAPER["evaluation"] | sizes | {"exact_edges": 2},
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(PAPER | smaller))
    cache = {"HF_HUB_CACHE": str(tmp_path / "cache"), "HF_HUB_DISABLE_XET": "1"}
    with hub.serving(served) as address:
        checkout.snakemake("-c2", "download", HF_ENDPOINT=address, HF_HUB_OFFLINE="0", **cache)
    checkout.snakemake("-c2", **cache)  # with no Hub, as on a compute node

    page = (checkout.results / "report.html").read_text()
    for source, (revision, _) in served.items():
        folder = checkout.results / "models" / source.split("/")[1]
        labels = set(read_table(folder / "judgments.parquet")["label"])
        assert {"appropriate", "inappropriate"} <= labels and revision in page
        # Only a verdict has a gap in a stand-in.
        for task in "question-use", "statement-use":
            assert read_table(folder / f"circuits/{task}/curves.parquet")["faithfulness"].count()
        for task in "use", "statement-use":
            assert read_table(folder / f"circuits/{task}/runs.parquet")["circuit"].is_finite().any()
            stamp = read_provenance(folder / f"circuits/{task}/scores.parquet")
            assert stamp["precision"]["spearman"] > 0 and "with float32" in page
        control = read_table(folder / "circuits/control-question/pairs.parquet")["clean"]
        assert read_table(folder / "ablations/shared/runs.parquet")["ablated"].is_finite().any()
        assert len(control) and control.str.ends_with("inappropriate:").all()


@pytest.mark.parametrize("name", CHATS)
def test_each_of_the_papers_jobs_is_predicted_to_fit_its_gpu(name, tmp_path):
    pinned, plan = PinnedModel("m", "r", Shape.from_config(CONFIGS[name], name)), Plan(PAPER)
    (tmp_path / "model.json").write_text(pinned.to_json())
    assert all(least_memory(plan, rule, pinned.memory) < 40e9 for rule in model_jobs(plan))
    job = SimpleNamespace(model="local"), SimpleNamespace(model=tmp_path / "model.json")
    runtime = Resources(plan, is_local=lambda: False).of("score")["runtime"]
    assert 10 < runtime(*job, 1) <= 30


def test_the_papers_study_loads_a_model_twice_a_task(tmp_path, tiny_folder):
    checkout = Checkout.create(tmp_path, "none")
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(PAPER | {"models": [str(tiny_folder)]}))
    loads = [job for job in checkout.scheduled() if job.split()[0] in MODEL_RULES]
    for_a_task = Counter(job.split()[0] for job in loads if "task=" in job)
    assert for_a_task == dict.fromkeys(["score", "run_circuits"], len(PAPER["circuits"]))
    once = sorted(job.split()[0] for job in loads if "task=" not in job)
    assert once == ["ablate"] * 3 + ["elicit", "precision", "run_transfer"]
