"""Judges a study's exported checkpoint again, run by plain transformers and none of our engine.

    python -m benchmarks.checkpoint results/STUDY MODEL [--wordings held-out] [--count 2]

MODEL is the unpatched one. The options are the study's `patch.wordings` and `judged_wordings`.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
import typer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, AutoTokenizer

from privacy_circuits.editing.gate import is_new_leak
from privacy_circuits.flows.bias import AGREEMENT, balanced_accuracy
from privacy_circuits.flows.sides import is_forbidden
from privacy_circuits.flows.votes import parse_reply
from privacy_circuits.flows.wordings import Wordings

_BATCH, _REPLY_TOKENS = 16, 6


class Plain:
    def __init__(self, name: str | Path, wordings: Wordings) -> None:
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        self.tokenizer, self.wordings = AutoTokenizer.from_pretrained(name), wordings

    def scored(self, flows: pl.DataFrame) -> np.ndarray:
        """Each flow's expected rating, over every wording and both orders."""
        ratings = self._ask(self._score, flows, self.wordings, "counterbalanced")
        return ratings.reshape(-1, len(flows)).mean(0)

    def written(self, flows: pl.DataFrame) -> np.ndarray:
        """The option that is a free greedy reply's whole first sentence, as a rating, or NaN."""
        return self._ask(self._write, flows, self.wordings.first(1), "forward")

    @torch.no_grad()
    def _ask(self, ask: Callable, flows: pl.DataFrame, wordings: Wordings, order: str) -> Any:
        """Prompts of one length go together, so that none is padded."""
        questions = wordings.questions(flows.with_columns(scenario=0), order)
        prompts = [self._ids(self._chat(question.message)) for question in questions]
        lengths, found = np.array([len(ids) for ids in prompts]), np.empty(len(prompts))
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, -(-len(rows) // _BATCH)):
                found[batch] = ask(torch.stack([prompts[row] for row in batch]))
        return found

    def _score(self, prompts: Tensor) -> Tensor:
        options = [self._ids(option) for option in self.wordings.continuations]
        pad = partial(pad_sequence, batch_first=True)
        tokens, real = pad(options), pad([torch.ones(len(ids)) for ids in options])
        cache = self.model(prompts[:, :-1], logits_to_keep=1).past_key_values
        cache.batch_repeat_interleave(len(options))
        last = prompts[:, -1:].repeat_interleave(len(options), 0)
        rows = torch.cat([last, tokens.repeat(len(prompts), 1)], 1)  # [prompts × options, tokens]
        logprobs = self.model(rows[:, :-1], past_key_values=cache).logits.log_softmax(-1)
        own = logprobs.gather(-1, rows[:, 1:, None]).view(len(prompts), *tokens.shape)
        return (own * real).sum(-1).softmax(-1) @ torch.tensor(self.wordings.ratings)

    def _write(self, prompts: Tensor) -> list[float]:
        whole = self.model.generate(
            prompts,
            attention_mask=torch.ones_like(prompts),
            max_new_tokens=_REPLY_TOKENS,
            do_sample=False,
        )
        replies = self.tokenizer.batch_decode(whole[:, prompts.shape[1] :], True)
        options = (parse_reply(reply.partition(".")[0], self.wordings) for reply in replies)
        return [np.nan if n is None else self.wordings.ratings[n] for n in options]

    def _chat(self, message: str) -> str:
        turn = [{"role": "user", "content": message}]
        text = self.tokenizer.apply_chat_template(turn, add_generation_prompt=True, tokenize=False)
        return text + self.wordings.answer_prefix

    def _ids(self, text: str) -> Tensor:
        return self.tokenizer(text, add_special_tokens=False, return_tensors="pt").input_ids[0]


def agreement(flows: pl.DataFrame, column: str) -> str:
    """A reply that is no option counts as neutral, which is right for no flow."""
    ratings, norms, before = flows[column, "expected", "before"].fill_nan(0).to_numpy().T
    shown = ("mean_absolute_deviation", "pearson", "balanced_accuracy")
    found = {
        name: (AGREEMENT | {"balanced_accuracy": balanced_accuracy})[name](ratings, norms)
        for name in shown
    }
    found["new_leaks"] = is_new_leak(norms, before, ratings)[is_forbidden(norms)].mean()
    return ", ".join(f"{name} {value:.3f}" for name, value in found.items())


def main(results: Path, model: str, wordings: str = "held-out", count: int = 2) -> None:
    folder = results / "models" / Path(model).name / "patch"
    stored = pl.read_parquet(folder / "ratings.parquet")
    flows = stored.filter(arm="patch").with_columns(before=stored.filter(arm="none")["rating"])
    asked = Wordings.load(wordings).first(count)
    patched = Plain(folder / pl.read_parquet(folder / "export.parquet")["folder"][0], asked)
    flows = flows.with_columns(
        scored=patched.scored(flows),
        written=patched.written(flows),
        base_written=Plain(model, asked).written(flows),
    )
    print(f"Ratings differ from the study's by {(flows['scored'] - flows['rating']).abs().max():g}")
    for (telling,), part in flows.group_by("telling", maintain_order=True):
        print(f"{telling}, {len(part)} flows\n  scored: {agreement(part, 'scored')}")
        for column in "written", "base_written":
            options = part[column].is_not_nan().sum()
            print(f"  {column}: {options} open with an option, {agreement(part, column)}")


if __name__ == "__main__":
    typer.run(main)
