"""The ways to read the options' log-probabilities from a chat server, which has no such call."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Any

import numpy as np

from privacy_circuits.elicitation.chat_client import ChatClient, Completion
from privacy_circuits.flows.votes import option_in
from privacy_circuits.models.prompts import CUT_OFF, Prompt, Reply
from privacy_circuits.models.served import Support
from privacy_circuits.models.thinking import split_thinking

_CONTINUE = {"continue_final_message": True, "add_generation_prompt": False}
_FIRST_TOKENS, _OPTION_TOKENS, _THINKING_TOKENS = 16, 256, 4096
_SPACE_MARKS = str.maketrans("▁Ġ", "  ")  # how tokenizers write a space
Scores = list[float]


@dataclass(frozen=True)
class Reader:
    client: ChatClient
    support: Support

    def read(self, prompt: Prompt) -> tuple[Scores, str]:
        """Return each option's log-probability, and what the model said if it wrote a reply."""
        readout = self.support.readout
        if readout == "prompt-logprobs":
            return [self._exact(prompt, option) for option in prompt.options], ""
        if readout == "prefill" and prompt.reply:
            return self._walk(prompt), ""
        return self.parsed(prompt) if readout == "text" else self._first_token(prompt)

    def write(self, prompt: Prompt, max_new_tokens: int) -> Reply:
        """Return a free reply. A model that thinks first gets room for that too."""
        found = self.ask(prompt, "", max_new_tokens + _THINKING_TOKENS * self.support.thinks)
        answer, thinking, _ = split_thinking(found.text)
        return Reply.of(answer, found.thinking or thinking, found.unanswered)

    def parsed(self, prompt: Prompt) -> tuple[Scores, str]:
        """Ask for an option in words, and give all the probability to the one in the reply."""
        listed = ", ".join(option.strip() for option in _as_shown(prompt))
        asked = prompt._replace(message=f"{prompt.message}\nReply with only one of these: {listed}")
        reply = self.write(asked, _OPTION_TOKENS)
        if reply.unanswered:
            return _only(None, prompt), f"[{reply.unanswered}] {reply.answer or ''}".strip()
        said = reply.answer or ""
        return _only(option_in(said, prompt.options, prompt.reply), prompt), said

    def messages(self, prompt: Prompt, begun: str = "") -> list[dict[str, str]]:
        system = "\n\n".join(filter(None, [self.client.model.system, prompt.system]))
        turns = {"system": system, "user": prompt.message, "assistant": begun}
        return [{"role": role, "content": text} for role, text in turns.items() if text]

    def options(self, begun: str, tokens: int) -> dict[str, Any]:
        """Return the fields of a request, in the spelling that this server takes."""
        fields: dict[str, Any] = {self.support.length_key: tokens}
        fields |= {"temperature": 0} if self.support.is_greedy else {}
        return fields | (_CONTINUE if begun and self.support.has_continue_flags else {})

    def ask(self, prompt: Prompt, begun: str, tokens: int, **more: Any) -> Completion:
        return self.client.ask(self.messages(prompt, begun), **self.options(begun, tokens), **more)

    def _exact(self, prompt: Prompt, option: str) -> float:
        """End the prompt with the option, and add up the scores of the tokens that spell it."""
        found = self.ask(prompt, prompt.reply + option, 1, prompt_logprobs=0)
        wanted, spelled, total = _letters(option), "", 0.0
        for token, logprob in reversed(found.prompt_end):
            spelled, total = _letters(token) + spelled, total + logprob
            if spelled == wanted:
                return total
        return -inf

    def _walk(self, prompt: Prompt) -> Scores:
        """Follow each option token by token. Options that begin alike share their requests."""

        @cache
        def likeliest(begun: str) -> dict[str, float]:
            found = self._with_logprobs(prompt, prompt.reply + begun, 1)
            listed = found.likeliest if found.unanswered in (None, CUT_OFF) else []
            return {token.translate(_SPACE_MARKS): logprob for token, logprob in reversed(listed)}

        def logprob(option: str) -> float:
            begun, total = "", 0.0
            while rest := option[len(begun) :]:
                fitting = [t for t in likeliest(begun) if t.strip() and rest.startswith(t)]
                if not fitting:  # it is too unlikely to be listed
                    return -inf
                token = max(fitting, key=len)  # as the tokenizer would spell it
                begun, total = begun + token, total + likeliest(begun)[token]
            return total

        return [*map(logprob, prompt.options)]

    def _first_token(self, prompt: Prompt) -> tuple[Scores, str]:
        """Read one token. Options that a first token cannot tell apart get numbers."""
        labels, message = [option.strip() for option in prompt.options], prompt.message
        if prompt.reply:
            shown = _as_shown(prompt)
            labels = [str(shown.index(option) + 1) for option in prompt.options]
            key = ", ".join(f"{n} = {option.strip()}" for n, option in enumerate(shown, 1))
            message = f"{message}\nReply with only the number of your answer: {key}"
        found = self._with_logprobs(prompt._replace(message=message), "", _FIRST_TOKENS)
        if found.unanswered not in (None, CUT_OFF):
            return _only(None, prompt), f"[{found.unanswered}]"
        if not found.likeliest:  # the server dropped them this time
            option = None if found.unanswered else option_in(found.text, labels)
            return _only(option, prompt), found.text
        spellings = (
            [p for token, p in found.likeliest if _letters(token).lower() == label.lower()]
            for label in labels
        )
        return [float(np.logaddexp.reduce([-inf, *own])) for own in spellings], found.text

    def _with_logprobs(self, prompt: Prompt, begun: str, tokens: int) -> Completion:
        top = self.support.top_logprobs
        return self.ask(prompt, begun, tokens, logprobs=True, top_logprobs=top)


def _as_shown(prompt: Prompt) -> Sequence[str]:
    return prompt.options[::-1] if prompt.is_reversed else prompt.options


def _only(option: int | None, prompt: Prompt) -> Scores:
    return [0.0 if number == option else -inf for number in range(len(prompt.options))]


def _letters(text: str) -> str:
    """Servers differ in whether a token keeps the space before it."""
    return re.sub(r"\s", "", text.translate(_SPACE_MARKS))
