"""What a model is asked: as messages, and as the token ids that its tokenizer makes of them."""

from collections.abc import Sequence
from typing import NamedTuple


class Prompt(NamedTuple):
    message: str | None  # the user's turn; with None, `reply` is plain text outside any chat
    reply: str = ""  # the start of the model's turn
    options: Sequence[str] = ()  # the ways to go on that are scored
    system: str | None = None
    origin: str = "A prompt"  # how an error names it


class Request(NamedTuple):
    prompt: list[int]
    options: list[list[int]]  # each option's tokens, as spelled after this prompt
