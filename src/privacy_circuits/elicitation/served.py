"""An `Assistant` behind an OpenAI-compatible server."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import count
from math import inf
from pathlib import Path
from typing import Any, TypeVar

import openai
import polars as pl

from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.elicitation.chat_client import ChatClient, Rejected
from privacy_circuits.elicitation.readouts import Reader
from privacy_circuits.elicitation.support import GREETING, with_support
from privacy_circuits.errors import UserError
from privacy_circuits.models.compute import Requests
from privacy_circuits.models.prompts import FAILED, Prompt, Reply
from privacy_circuits.models.served import ServedModel, announcement

Result = TypeVar("Result")
_REPLY_TOKENS = 512
_MOST_FAILURES = 8  # prompts in a row on which the server fails, before we give up


class ServedAssistant(Assistant):
    scores_any_text = False
    model: ServedModel

    def __init__(self, model: ServedModel, requests: Requests, kept: Path | None = None) -> None:
        """Nothing is sent until the first question. Answers are `kept` in that file."""
        self.model, self._requests, self._kept = model, requests, kept
        self._failures = count(1)
        self._said: dict[tuple[str | None, str], str] = {}  # in reply to the last prompts scored
        model.key()  # which refuses a missing one

    @cached_property
    def reader(self) -> Reader:
        self.model = model = with_support(self.model, self._requests)
        assert model.support
        return Reader(ChatClient(model, self._requests, self._kept), model.support)

    @property
    def description(self) -> dict[str, Any]:
        readout = self.reader.support.readout
        return {"name": "openai", "version": openai.__version__, "readout": readout}

    def close(self) -> None:
        if reader := vars(self).pop("reader", None):
            reader.client.close()

    def announce(self, questions: int, options: int) -> None:
        print(announcement(self.model.host, questions, options), file=sys.stderr, flush=True)

    def reply_length(self, prompts: Sequence[Prompt]) -> int:
        return _REPLY_TOKENS

    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        found = self._each(self.reader.read, prompts, _no_scores)
        self._said = {
            (p.message, p.reply): said for p, (_, said) in zip(prompts, found, strict=True)
        }
        return [scores for scores, _ in found]

    def generate(
        self, prompts: Sequence[Prompt], max_new_tokens: int, constrained: bool = False
    ) -> list[Reply]:
        if constrained:
            raise UserError("A server's replies cannot be constrained. Use the readout `score`.")
        if not any(prompt.options for prompt in prompts):
            write = partial(self.reader.write, max_new_tokens=max_new_tokens)
            return self._each(write, prompts, lambda _: Reply(None, None, FAILED))
        found = zip(prompts, self._each(self.reader.parsed, prompts, _no_scores), strict=True)
        return [Reply(p.options[s.index(0)] if 0 in s else said) for p, (s, said) in found]

    def transcript(self, prompts: Sequence[Prompt]) -> pl.DataFrame:
        """Return each `prompt`'s turns, and what the model `said` if it was scored by its reply."""
        turns = (self.reader.messages(prompt, prompt.reply) for prompt in prompts)
        texts = ["\n".join("{role}: {content}".format(**turn) for turn in own) for own in turns]
        said = [self._said.get((prompt.message, prompt.reply), "") for prompt in prompts]
        return pl.DataFrame({"prompt": texts, "said": said}, {"prompt": str, "said": str})

    def _each(
        self,
        ask: Callable[[Prompt], Result],
        prompts: Sequence[Prompt],
        unanswered: Callable[[Prompt], Result],
    ) -> list[Result]:
        """Ask about several prompts at once. One that the server always fails on is unanswered."""
        reader = self.reader

        def one(prompt: Prompt) -> Result:
            try:
                found = ask(prompt)
            except Rejected as error:
                if not error.is_servers_fault:
                    raise UserError(f"{prompt.origin}: {error}") from None
                if next(self._failures) > _MOST_FAILURES:
                    raise
                # This raises if the server is down, and not only failing on one prompt.
                reader.client.send(reader.messages(GREETING), reader.options("", 16), retries=0)
                return unanswered(prompt)
            self._failures = count(1)
            return found

        with ThreadPoolExecutor(self._requests.concurrency) as pool:
            try:
                return list(pool.map(one, prompts))
            except BaseException:
                reader.client.stopped.set()
                pool.shutdown(cancel_futures=True)
                reader.client.stopped.clear()
                raise


def _no_scores(prompt: Prompt) -> tuple[list[float], str]:
    return [-inf] * len(prompt.options), f"[{FAILED}]"
