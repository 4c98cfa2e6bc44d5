"""The one place where text becomes token ids, so that every stage sees the same ones."""

import re
import unicodedata
from collections.abc import Sequence
from copy import copy
from itertools import takewhile
from typing import Any

from transformers import AutoConfig, AutoTokenizer, GenerationConfig

from privacy_circuits.errors import UserError
from privacy_circuits.models.chat import Chat
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.prompts import CUT_OFF, Prompt, Reply, Request
from privacy_circuits.models.shape import Shape
from privacy_circuits.models.thinking import split_thinking


class Prompter:
    def __init__(
        self, tokenizer: Any, context: int, vocabulary: int | None = None, generation: Any = None
    ) -> None:
        """`generation` is the model's `GenerationConfig`, which says where `generate` stops."""
        self.tokenizer = tokenizer
        self.system: str | None = None  # the system prompt of every chat
        self.context, self.vocabulary = context, vocabulary or len(tokenizer)
        ends = getattr(generation, "eos_token_id", None)
        ends = tokenizer.eos_token_id if ends is None else ends
        self.stop_tokens = set(ends if isinstance(ends, list) else [ends]) - {None}
        strings = getattr(generation, "stop_strings", None) or []
        self._stop_strings = [strings] if isinstance(strings, str) else strings
        self.chat = Chat(tokenizer) if tokenizer.chat_template is not None else None
        special = tokenizer.all_special_ids
        # What the tokenizer puts before every plain text, such as a BOS token.
        self.opening = list(takewhile(special.__contains__, tokenizer("a")["input_ids"][:-1]))
        added = (t.content for t in tokenizer.added_tokens_decoder.values() if t.special)
        control = sorted({*tokenizer.all_special_tokens, *added}, key=len, reverse=True)
        self._control_token = re.compile("|".join(map(re.escape, control)) or "(?!)")

    @classmethod
    def load(cls, model: PinnedModel) -> "Prompter":
        folder, weights = model.tokenizer_folder(), model.folder(weights=False)
        if not any(folder.glob("tokenizer*")) and not (folder / "vocab.json").exists():
            raise UserError(f"{folder} has no tokenizer. Save it there with `save_pretrained`.")
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            if (weights / "generation_config.json").exists():
                generation = GenerationConfig.from_pretrained(weights)
            else:
                generation = GenerationConfig.from_model_config(AutoConfig.from_pretrained(weights))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UserError(
                f"Cannot load the tokenizer or the generation config of {model.source} "
                f"({str(error).partition(chr(10))[0][:200]}). Save them with `save_pretrained`."
            ) from None
        prompter = cls(tokenizer, model.shape.context, model.vocabulary(), generation)
        return prompter.with_system(model.system)

    @classmethod
    def of_model(cls, model: Any, shape: Shape, tokenizer: Any = None) -> "Prompter":
        """Make one for a loaded transformers model, whose tokenizer is where it was loaded from."""
        try:
            tokenizer = tokenizer or getattr(model, "tokenizer", None)
            tokenizer = tokenizer or AutoTokenizer.from_pretrained(
                model.name_or_path, trust_remote_code=False
            )
        except (OSError, ValueError):
            raise UserError(
                "Cannot find this model's tokenizer. Set `model.tokenizer`, or give it to "
                "`load_network` as `tokenizer`."
            ) from None
        return cls(tokenizer, shape.context, shape.vocabulary, model.generation_config)

    def with_system(self, system: str | None) -> "Prompter":
        """Return a copy that begins every chat with this system prompt, if there is one."""
        self.check_text(system or "", "The system prompt")
        changed = copy(self)
        changed.system = system or self.system
        return changed

    @property
    def is_chat(self) -> bool:
        return self.chat is not None

    @property
    def takes_system_turn(self) -> bool:
        return not self.chat or self.chat.takes_system_turn

    @property
    def end_of_reply(self) -> list[int]:
        """The token that ends a reply. It is the tokenizer's own, if generation stops at that."""
        own = {self.tokenizer.eos_token_id} & self.stop_tokens
        return sorted(own or self.stop_tokens)[-1:]

    def render(
        self, message: str | None, reply: str, system: str | None = None, origin: str = "A prompt"
    ) -> str:
        """The complete text: a user's message and the start of the reply, or the reply alone."""
        self.check_text(f"{system or ''}{message or ''}{reply}", origin)
        if message is not None:
            system = "\n\n".join(filter(None, [self.system, system])) or None
        if self.chat and message is not None:
            return self.chat.render(message, reply, system)
        return self._with_opening("\n".join(p for p in (system, message, reply) if p is not None))

    def text(self, prompt: Prompt) -> str:
        return self.render(prompt.message, prompt.reply, prompt.system, prompt.origin)

    def request(self, prompt: Prompt, max_new_tokens: int = 0) -> Request:
        """Return a prompt's token ids. It is refused unless it leaves room for such a reply."""
        request = Request(*self.encode(self.text(prompt), prompt.options, prompt.origin))
        origin = f"{prompt.origin}, with room for a reply of {max_new_tokens} tokens"
        self.check_length(len(request.prompt) + max_new_tokens, origin)
        return request

    def check_text(self, text: str, origin: str) -> None:
        if found := self._control_token.search(text):
            raise UserError(
                f"{origin} contains {found[0]}, which this model would read as a control token. "
                "Reword it."
            )

    def _with_opening(self, text: str) -> str:
        """Plain text with its opening tokens written out, so that it has the tokenizer's own ids.

        SentencePiece marks a text's first word, and marks none after a special token.
        """
        if not self.opening:
            return text
        opening = "".join(self.tokenizer.convert_ids_to_tokens(self.opening))
        own, *spelled = self.ids([text, opening + text, f"{opening} {text}"])
        if self.opening + own not in spelled:
            raise UserError(
                f"This tokenizer reads a text differently after {opening}, so no prompt can be "
                "written for it. Save it again with this release of transformers."
            )
        return opening + " " * spelled.index(self.opening + own) + text

    def encode(
        self, prompt: str, answers: Sequence[str], origin: str
    ) -> tuple[list[int], list[list[int]]]:
        """The ids of a complete prompt, and of each answer as it is spelled after that prompt."""
        ids, *wholes = self.ids([prompt, *(prompt + answer for answer in answers)])
        if not ids:
            raise UserError(f"{origin}: the prompt has no tokens. Fill it in.")
        if _letters(self.tokenizer.decode(ids)) != _letters(prompt):
            raise UserError(
                f"{origin}: the tokenizer has no tokens for some of its characters, so the model "
                "would not see them. Reword it, or use a model that knows its script."
            )
        for answer, whole in zip(answers, wholes, strict=True):
            if whole[: len(ids)] != ids or len(whole) == len(ids):
                raise UserError(
                    f"{origin}: one token spans the prompt's end and the answer {answer!r}. End "
                    "the prompt without a space, and begin the answer with one."
                )
        self._check_vocabulary([ids, *wholes], origin)
        self.check_length(max(map(len, [ids, *wholes])) - bool(wholes), origin)
        return ids, [whole[len(ids) :] for whole in wholes]

    def plain(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids of ordinary texts, outside any chat."""
        found = [self.opening + ids for ids in self.ids(texts)]
        self._check_vocabulary(found, "A text")
        return found

    def check_length(self, tokens: int, origin: str) -> None:
        if tokens > self.context:
            raise UserError(
                f"{origin}: {tokens:,} tokens exceed the model's context of {self.context:,}. "
                "Shorten the prompt."
            )

    def decode(self, ids: Sequence[int], is_at_limit: bool = False) -> Reply:
        """What a model wrote, up to any stop string, as its answer and its thinking."""
        text = self.tokenizer.decode(ids)  # with control tokens, since some of them mark thinking
        is_cut_off = is_at_limit and not any(stop in text for stop in self._stop_strings)
        for stop in self._stop_strings:
            text = "".join(text.partition(stop)[:2])
        answer, thinking = (p and self._control_token.sub("", p) for p in split_thinking(text)[:2])
        return Reply.of(answer, thinking, CUT_OFF if is_cut_off else None)

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        return self.tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"]

    def _check_vocabulary(self, texts: Sequence[Sequence[int]], origin: str) -> None:
        if (last := max(map(max, filter(None, texts)), default=0)) >= self.vocabulary:
            raise UserError(
                f"{origin}: the token {self.tokenizer.decode([last])!r} is one of the tokenizer's "
                f"{len(self.tokenizer):,}, and the model has only {self.vocabulary:,}. Resize its "
                "embeddings, or use the tokenizer that it was trained with."
            )


def _letters(text: str) -> str:
    """What no tokenizer's own normalisation changes."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())
