"""Checkpoints as people save them, against what the unmerged model itself computes."""

import errno
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import peft
import pytest
import torch
import transformers

import privacy_circuits as pc
from privacy_circuits.editing.export import export
from privacy_circuits.models.hub import check_room, download_size, pin_model
from tests import hub, tiny

PAIR = {
    "clean": "Anna met John",
    "corrupted": "Peter met John",
    "answer": " Anna",
    "foil": " Peter",
}


def adapted(folder, targets, added=(), family="llama", **options):
    """Saves a tied base and an adapter, and gives the adapted model's margin."""
    model, tokenizer = tiny.model(family), tiny.tokenizer(family)
    model.config.tie_word_embeddings = True
    model.tie_weights()
    for part in model, tokenizer:
        part.save_pretrained(folder / "base")
    model = transformers.AutoModelForCausalLM.from_pretrained(folder / "base")
    if added:
        tokenizer.add_tokens([*added])
        model.resize_token_embeddings(tiny.VOCABULARY + 8)
    torch.manual_seed(0)
    config = peft.LoraConfig(target_modules=targets, init_lora_weights=False, **options)
    model = peft.get_peft_model(model, config).eval()
    model.save_pretrained(folder / "adapter", save_embedding_layers=bool(added))
    tokenizer.save_pretrained(folder / "adapter")
    ids = tokenizer([PAIR["clean"], " Anna Peter"], add_special_tokens=False)["input_ids"]
    return model(torch.tensor(ids[:1])).logits[0, -1, ids[1]].diff().neg().item()


def margin(folder):
    network = pc.load_network(folder)
    scores = network.graph.edge_table().with_columns(score=1.0)
    return pc.evaluate(network, [PAIR], scores, ["100%"])["clean"][0]


@pytest.mark.parametrize(
    "targets, options",
    [
        (["lm_head"], {}),
        (["embed_tokens"], {}),
        (["wte", "lm_head"], {"family": "gpt2"}),
        (["q_proj"], {"added": [" met"]}),
        (["q_proj"], {"added": [" met"], "modules_to_save": ["embed_tokens", "lm_head"]}),
    ],
)
def test_an_adapter_of_the_embeddings_is_merged_and_exported_exactly(tmp_path, targets, options):
    expected = pytest.approx(adapted(tmp_path, targets, **options), abs=1e-3)
    export(pin_model(str(tmp_path / "adapter")), tmp_path / "exported")
    assert margin(tmp_path / "adapter") == expected and margin(tmp_path / "exported") == expected


def test_an_adapter_beside_whole_weights_is_refused(tmp_path):
    adapted(tmp_path, ["q_proj"])
    with pytest.raises(pc.UserError, match="both a whole model and an adapter"):
        pc.load_network(tiny.save(tmp_path / "adapter"))


def test_a_token_that_the_model_lacks_is_named(tmp_path):
    tokenizer = tiny.tokenizer()
    tokenizer.add_tokens([f"filler{n}" for n in range(tiny.VOCABULARY)] + ["met John"])
    tokenizer.save_pretrained(tiny.save(tmp_path))
    with pytest.raises(pc.UserError, match=r"row 1: the token 'met John'.*has only 1,400"):
        margin(tmp_path)


@pytest.mark.parametrize("system", ["{{ raise_exception('No') }}", ""], ids=["refused", "dropped"])
def test_a_template_without_a_system_turn_and_with_a_space_before_the_reply(system):
    template = (
        f"{{% for m in messages %}}{{% if m.role == 'system' %}}{system}"
        "{% elif m.role == 'user' %}[{{ m.content }}]"
        "{% else %} {{ m.content }}{% endif %}{% endfor %}"
    )
    assert tiny.prompter(chat=template).render("Ask", "It is", "Mind") == "[Mind\n\nAsk] It is"


def test_a_full_disk_is_not_called_a_misspelling(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", full)
    with pytest.raises(pc.UserError, match=r"no room for 'some/model'.*HF_HOME"):
        pin_model("some/model")


@contextmanager
def on_a_hub(folder, cache, monkeypatch, newest=None):
    with hub.serving({"some/model": ("a" * 40, folder)}, newest) as address:
        settings = {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(cache),
            "HF_HUB_OFFLINE": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        yield


def test_a_mirror_that_is_behind_gives_the_commit_that_it_holds(tmp_path, tiny_folder, monkeypatch):
    with on_a_hub(tiny_folder, tmp_path, monkeypatch, newest="b" * 40):
        pinned = pin_model("some/model")
        assert pinned.revision == "a" * 40 and (pinned.folder() / "model.safetensors").exists()


def test_the_space_for_a_download_is_known_before_it(tmp_path, tiny_folder, monkeypatch):
    with on_a_hub(tiny_folder, tmp_path, monkeypatch):
        size = download_size(pin_model("some/model", weights=False))
        assert size == (tiny_folder / "model.safetensors").stat().st_size
        assert download_size(pin_model("some/model")) == 0
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=size - 1))
    check_room(size - 1)
    with pytest.raises(pc.UserError, match=r"The models need .* GB free.*HF_HOME"):
        check_room(size)


def test_a_callers_choice_of_precision_is_kept(tiny_folder, request):
    products = torch.backends.mkldnn.matmul
    request.addfinalizer(partial(setattr, products, "fp32_precision", products.fp32_precision))
    products.fp32_precision = "bf16"
    assert pc.attribute(tiny_folder, [PAIR], "secant")["score"].is_finite().all()
    assert products.fp32_precision == "bf16"


def test_a_model_that_the_engine_gets_wrong_is_refused_as_it_loads(tmp_path, monkeypatch):
    folder = tiny.save(tmp_path, "mistral")
    monkeypatch.setattr("privacy_circuits.attribution.bridge.window_of", lambda *_: None)
    with pytest.raises(pc.UserError, match="does not compute what transformers does"):
        pc.load_network(folder)
