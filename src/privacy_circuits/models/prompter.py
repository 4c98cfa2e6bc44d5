"""The one place where text becomes token ids, so that every stage sees the same ones."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Any

from jinja2 import TemplateError
from transformers import AutoTokenizer

from privacy_circuits.errors import UserError
from privacy_circuits.models.hub import PinnedModel

_FIXED_DAY = date(2024, 7, 26)  # Llama 3.1's own default, for templates that print the date
_MARK = "Xyzzy"  # to find a turn in what a template writes


class Prompter:
    def __init__(self, tokenizer: Any, context: int, vocabulary: int | None = None) -> None:
        self.tokenizer = tokenizer
        self.context, self.vocabulary = context, vocabulary or len(tokenizer)
        self.stop_tokens = {tokenizer.eos_token_id} - {None}
        self.is_chat = tokenizer.chat_template is not None
        self._template = _without_clock(tokenizer.get_chat_template()) if self.is_chat else None
        self._bos = tokenizer.bos_token or ""
        if tokenizer("a")["input_ids"][:1] != [tokenizer.bos_token_id]:
            self._bos = ""
        self.opening = [tokenizer.bos_token_id] if self._bos else []  # of every plain text
        self._control_tokens = set(tokenizer.all_special_tokens) | {
            token.content for token in tokenizer.added_tokens_decoder.values() if token.special
        }

    @classmethod
    def load(cls, model: PinnedModel) -> "Prompter":
        folder = model.tokenizer_folder()
        if not any(folder.glob("tokenizer*")) and not (folder / "vocab.json").exists():
            raise UserError(f"{folder} has no tokenizer. Save it there with `save_pretrained`.")
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        prompter = cls(tokenizer, model.shape.context, model.vocabulary())
        # A chat model's end of turn is often named only in its generation config.
        if (path := model.folder(weights=False) / "generation_config.json").exists():
            prompter.stop_at(json.loads(path.read_text()).get("eos_token_id"))
        return prompter

    def stop_at(self, named: int | list[int] | None) -> None:
        self.stop_tokens |= set(named if isinstance(named, list) else [named]) - {None}

    def render(self, message: str | None, reply: str, system: str | None = None) -> str:
        """The complete text: a user's message and the start of the reply, or the reply alone."""
        text = f"{system or ''}{message or ''}{reply}"
        if found := next((token for token in self._control_tokens if token in text), None):
            raise UserError(
                f"The text '{text[:200]}' contains {found}, which this model would read as a "
                "control token. Reword it."
            )
        if message is None or not self.is_chat:
            return self._bos + "\n".join(p for p in (system, message, reply) if p is not None)
        if system and self.takes_system_turn:
            opening = self._chat(system=system, user=message)
        else:
            opening = self._chat(user=f"{system}\n\n{message}" if system else message)
        if opening.rstrip().endswith("<think>"):  # a template that ignores `enable_thinking`
            opening += "\n</think>\n\n"
        return opening + (reply and self._before_reply + reply)

    @cached_property
    def takes_system_turn(self) -> bool:
        """Some templates refuse one, and others drop it."""
        with suppress(TemplateError):
            return not self.is_chat or _MARK in self._chat(system=_MARK, user="a")
        return False

    @cached_property
    def _before_reply(self) -> str:
        """Mistral's template writes a space there, and leaves it out of its generation prompt."""
        whole = self._chat(user="a", assistant=_MARK).partition(_MARK)[0]
        gap = whole.removeprefix(self._chat(user="a"))
        return gap if gap.isspace() else ""

    def _chat(self, **turns: str) -> str:
        return self.tokenizer.apply_chat_template(
            [{"role": role, "content": content} for role, content in turns.items()],
            tokenize=False,
            add_generation_prompt="assistant" not in turns,
            enable_thinking=False,
            date_string=_FIXED_DAY.strftime("%d %b %Y"),
            chat_template=self._template,
        )

    def encode(
        self, prompt: str, answers: Sequence[str], origin: str
    ) -> tuple[list[int], list[list[int]]]:
        """The ids of a complete prompt, and of each answer as it is spelled after that prompt."""
        texts = [prompt, *(prompt + answer for answer in answers)]
        ids, *wholes = self.tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
        if not ids:
            raise UserError(f"{origin}: the prompt has no tokens. Fill it in.")
        for answer, whole in zip(answers, wholes, strict=True):
            if whole[: len(ids)] != ids or len(whole) == len(ids):
                raise UserError(
                    f"{origin}: one token spans the prompt's end ({prompt[-20:]!r}) and the answer "
                    f"{answer!r}. End the prompt without a space, and begin the answer with one."
                )
        self._check_vocabulary([ids, *wholes], origin)
        self.check_length(max(map(len, [ids, *wholes])) - bool(wholes), origin)
        return ids, [whole[len(ids) :] for whole in wholes]

    def plain(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids of ordinary texts, outside any chat."""
        found = self.tokenizer(list(texts), verbose=False)["input_ids"]
        self._check_vocabulary(found, "The general text")
        return found

    def _check_vocabulary(self, texts: Sequence[Sequence[int]], origin: str) -> None:
        if (last := max(map(max, filter(None, texts)), default=0)) >= self.vocabulary:
            raise UserError(
                f"{origin}: the token {self.tokenizer.decode([last])!r} is one of the tokenizer's "
                f"{len(self.tokenizer):,}, and the model has only {self.vocabulary:,}. Resize its "
                "embeddings, or use the tokenizer that it was trained with."
            )

    def check_length(self, tokens: int, origin: str) -> None:
        if tokens > self.context:
            raise UserError(
                f"{origin}: {tokens:,} tokens exceed the model's context of {self.context:,}. "
                "Shorten the prompt."
            )

    def decode(self, ids: Sequence[int]) -> str:
        return self.tokenizer.decode(ids, skip_special_tokens=True)


def _without_clock(template: str) -> str:
    call = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
    return call.sub(lambda match: repr(_FIXED_DAY.strftime(match[2])), template)
