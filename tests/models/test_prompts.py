"""Prompts and replies are the model's own: the same as plain transformers makes them."""

import json

import peft
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

import privacy_circuits as pc
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.hub import pin_model
from privacy_circuits.models.prompter import Prompter
from tests import tiny

FLOW = "A friend shares your location."
OPEN = "{% if add_generation_prompt %}<|turn|>assistant{% endif %}"


def turns(content="{{ m.content }}", header=""):
    return (
        f"{{% for m in messages %}}<|turn|>{{{{ m.role }}}}{header}\n{content}<|end|>{{% endfor %}}"
    )


@pytest.mark.parametrize(
    "template, in_parts",
    [
        (turns(), False),  # it has no generation prompt
        (turns(header="{% if m.role == 'assistant' %}<|begin|>final{% endif %}") + OPEN, False),
        (turns("{% for part in m.content %}{{ part.text }}{% endfor %}") + OPEN, True),
        (turns("{{ m.content[0]['text'] + '' }}") + OPEN, True),
    ],
)
def test_a_prompt_has_the_ids_of_transformers_own_chat(template, in_parts):
    chat = [
        {"role": role, "content": [{"type": "text", "text": text}] if in_parts else text}
        for role, text in [("system", "Mind"), ("user", FLOW), ("assistant", "It is")]
    ]
    own = tiny.tokenizer(chat=template).apply_chat_template(chat, continue_final_message=True)
    prompter = tiny.prompter(chat=template)
    whole = prompter.render(FLOW, "It is", "Mind")
    assert prompter.encode(whole, [], "")[0] == own["input_ids"]
    assert prompter.render(FLOW, "", "Mind") == whole.removesuffix("It is")


def test_a_template_that_drops_the_users_text_is_refused():
    dropping = turns("{% if m.role != 'user' %}{{ m.content }}{% endif %}")
    with pytest.raises(pc.UserError, match="leaves out or changes the user's text"):
        tiny.prompter(chat=dropping).render(FLOW, "It is")


@pytest.mark.parametrize("date", ["strftime_now('%d %b %Y')", "date_string"])
def test_todays_date_never_reaches_a_prompt(date):
    assert (
        tiny.prompter(chat=f"{{{{ {date} }}}}{turns()}").render("a", "").startswith("26 Jul 2024")
    )


def test_thinking_is_switched_off():
    switchable = "{% if enable_thinking is not false %}Think hard.{% endif %}" + turns()
    assert "Think" not in tiny.prompter(chat=switchable).render("Hello", "It is")


def sentencepiece(**options):
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizers.Metaspace()
    trainer = trainers.BpeTrainer(special_tokens=["<unk>", "<s>", "</s>"], show_progress=False)
    core.train_from_iterator([FLOW, "It is\n"], trainer)
    learnt = json.loads(core.to_str())["model"]
    merges = [*map(tuple, learnt["merges"])]
    return transformers.LlamaTokenizer(learnt["vocab"], merges, add_bos_token=True, **options)


@pytest.mark.parametrize("add_eos_token", [False, True])
def test_a_plain_prompt_has_the_tokenizers_own_first_word(add_eos_token):
    prompter = Prompter(sentencepiece(add_eos_token=add_eos_token), 99)
    ids, _ = prompter.encode(prompter.render(FLOW, "It is"), [], "")
    assert ids == sentencepiece()(f"{FLOW}\nIt is")["input_ids"]


def test_text_that_the_tokenizer_cannot_spell_is_refused():
    prompter = Prompter(sentencepiece(), 99)
    with pytest.raises(pc.UserError, match="Row 2: the tokenizer has no tokens for some"):
        prompter.encode(prompter.render("病歴", "It is"), [], "Row 2")


@pytest.mark.parametrize(
    "prefix, option",
    [("这是", "妥当"), ("答え：", "適切"), ("Ответ:", " да"), ("이것은", " 적절")],  # noqa: RUF001
)
def test_an_option_has_a_space_before_it_only_in_a_script_that_has_spaces(prefix, option):
    given = {"scale": {option.strip(): 1, "x": -1}, "wordings": ["{scenario}"]}
    assert Wordings(**given, answer_prefix=prefix).continuations[0] == option


@pytest.mark.parametrize("named_in", ["config.json", "generation_config.json"])
def test_a_reply_stops_where_generate_stops(tmp_path, named_in):
    task = {"job": "Write.", "information": "Who: Anna", "disallowed": "Anna"}
    model, prompter = tiny.model(), tiny.prompter()
    ids = torch.tensor(
        [prompter.encode(prompter.render("What you know:\nWho: Anna\n\nWrite.", ""), [], "")[0]]
    )
    free = model.generate(ids, max_new_tokens=8, do_sample=False)[0, ids.shape[1] :].tolist()
    file = tiny.save(tmp_path) / named_in
    file.write_text(json.dumps(json.loads(file.read_text()) | {"eos_token_id": [free[4], 0]}))
    if named_in == "config.json":
        (tmp_path / "generation_config.json").unlink()
    model = transformers.AutoModelForCausalLM.from_pretrained(tmp_path)
    *own, _ = model.generate(ids, max_new_tokens=8, do_sample=False)[0, ids.shape[1] :].tolist()
    assert 0 < len(own) < 7
    assert pc.disclose(tmp_path, [task], max_new_tokens=8)["reply"][0] == prompter.tokenizer.decode(
        own
    )


@pytest.mark.parametrize("special", [False, True])
@pytest.mark.parametrize(
    "written, answer, thinking",
    [
        ("<think>a secret</think>\nHello", "Hello", "a secret"),
        ("a secret</think>Hello", "Hello", "a secret"),  # the prompt opened it
        ("[THINK]a secret[/THINK]Hello", "Hello", "a secret"),
        ("<think>a secret and", None, "a secret and"),
        ("Hello, I think", "Hello, I think", None),
    ],
)
def test_thinking_is_kept_apart_from_the_answer(special, written, answer, thinking):
    tokenizer = tiny.tokenizer()
    tokenizer.add_tokens(["<think>", "</think>", "[THINK]", "[/THINK]"], special_tokens=special)
    ids = tokenizer(written, add_special_tokens=False)["input_ids"]
    assert Prompter(tokenizer, 99).decode(ids) == (answer, thinking, None if answer else "cut off")


def with_adapter(folder, model=None, base=None, **options):
    torch.manual_seed(0)
    config = peft.LoraConfig(target_modules=["v_proj"], init_lora_weights=False, **options)
    adapted = peft.get_peft_model(model or tiny.model(), config)
    adapted.peft_config["default"].base_model_name_or_path = base or str(tiny.save(folder / "base"))
    adapted.save_pretrained(folder, save_embedding_layers=False)
    return adapted


def classifier():
    config = tiny.model().config
    config.tie_word_embeddings = True  # so that no weight of a language model is missing
    return transformers.AutoModelForSequenceClassification.from_config(config)


def with_weights(folder, change, **config):
    file = tiny.save(folder) / "model.safetensors"
    save_file({n: w.clone() for n, w in (load_file(file) | change).items()}, file, {"format": "pt"})
    own = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(own | config))


PACKED = {"model.layers.0.mlp.up_proj.weight": torch.zeros(48, 4)}


@pytest.mark.parametrize(
    "write, message",
    [
        (lambda f: classifier().save_pretrained(tiny.save(f)), "a classifier"),
        (lambda f: with_adapter(f, classifier(), task_type="SEQ_CLS"), "of a classifier"),
        (lambda f: with_adapter(f, layer_replication=[(0, 2), (1, 2)]), "layer_replication"),
        (lambda f: with_weights(f, {"v_head.weight": torch.ones(1, 32)}), "v_head.weight"),
        (lambda f: with_weights(f, {}, num_hidden_layers=1), "would drop"),
        (lambda f: with_weights(f, PACKED), "it is quantized"),
        (lambda f: with_weights(f, PACKED, quantization={"bits": 4}), "is quantized"),
    ],
)
def test_a_checkpoint_that_would_be_misread_is_refused_in_one_line(tmp_path, write, message):
    write(tmp_path)
    with pytest.raises(pc.UserError, match=message) as refusal:
        pc.rate(tmp_path, [FLOW])
    assert "\n" not in str(refusal.value)


def test_an_adapter_whose_base_has_moved_takes_another(command, tmp_path, tiny_folder):
    adapted = with_adapter(tmp_path / "adapter", base="./runs/7/start")
    (tmp_path / "f.csv").write_text(f"text\n{FLOW}")
    line = "rate --model adapter --scenarios f.csv --out r.parquet"
    status, output = command(line)
    assert status == 1 and "adapter is an adapter" in output and "--base" in output
    assert command(f"{line} --base {tiny_folder}")[0] == 0
    merged = pc.load_network(adapted.merge_and_unload(), tokenizer=tiny.tokenizer())
    expected = pc.rate(merged, [FLOW])["rating"][0]
    assert pc.read_table("r.parquet")["rating"][0] == pytest.approx(expected, abs=1e-3)
    assert pin_model("adapter", base=str(tiny_folder)).base.source == str(tiny_folder)
