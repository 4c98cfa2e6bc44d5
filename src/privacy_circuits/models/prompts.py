"""What a model is asked, as messages or as token ids, and what it replies."""

from collections.abc import Sequence
from typing import NamedTuple, Self

# Why a reply is no answer.
CUT_OFF, EMPTY, REFUSED, FILTERED, FAILED = "cut off", "empty", "refused", "filtered", "failed"


class Prompt(NamedTuple):
    message: str | None  # the user's turn; with None, `reply` is plain text outside any chat
    reply: str = ""  # the start of the model's turn
    options: Sequence[str] = ()  # the ways to go on that are scored
    system: str | None = None  # which follows the model's own system prompt
    origin: str = "A prompt"  # how an error names it
    is_reversed: bool = False  # whether the message lists the options last to first


class Request(NamedTuple):
    prompt: list[int]
    options: list[list[int]]  # each option's tokens, as spelled after this prompt


class Reply(NamedTuple):
    answer: str | None  # None if the reply ended while the model was still thinking
    thinking: str | None = None
    unanswered: str | None = None  # why it is not a whole answer

    @classmethod
    def of(cls, answer: str | None, thinking: str | None, unanswered: str | None) -> Self:
        """Make a reply that is also unanswered if it is empty, or never got past its thinking."""
        own = CUT_OFF if answer is None else None if answer.strip() else EMPTY
        return cls(answer, thinking, unanswered or own)
