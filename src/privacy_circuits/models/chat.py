"""Writes a conversation with a tokenizer's own chat template."""

import re
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from privacy_circuits.errors import UserError

_FIXED_DAY = date(2024, 7, 26)  # Llama 3.1's own default, for templates that print the date
_MARK = "Xyzzy"  # to find a turn in what a template writes
_FAULTS = (TemplateError, TypeError, ValueError)


class Chat:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        clock = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
        template = tokenizer.get_chat_template()
        self._template = clock.sub(lambda call: repr(_FIXED_DAY.strftime(call[2])), template)

    def render(self, message: str, reply: str, system: str | None = None) -> str:
        """The conversation up to the end of `reply`, which is the start of the assistant's answer.

        The answer opens as a finished one does, with any header, channel or empty thinking that the
        template gives it.
        """
        if system and self.takes_system_turn:
            turns = {"system": system, "user": message}
        else:
            turns = {"user": f"{system}\n\n{message}" if system else message}
        text = self._written(self._wants_parts, **turns, assistant=reply or _MARK)
        if any(turn.strip() not in text for turn in turns.values()):
            raise UserError(
                "This model's chat template leaves out or changes the user's text, so the model "
                "would not see it. Save the tokenizer with the template that it was trained with."
            )
        # A space before the answer belongs to the answer's first token.
        return text if reply else text.removesuffix(_MARK).rstrip(" ")

    @cached_property
    def takes_system_turn(self) -> bool:
        """Some templates refuse one, and others drop it."""
        return _MARK in self._written(self._wants_parts, system=_MARK, user="a", assistant="b")

    @cached_property
    def _wants_parts(self) -> bool:
        """Whether a turn must be a list of parts, as in many templates that also take images."""
        return _MARK not in self._written(False, user=_MARK, assistant="b")

    def _written(self, in_parts: bool, **turns: str) -> str:
        """Render these turns, or return "" if the template refuses them."""
        messages = [
            {"role": role, "content": [{"type": "text", "text": text}] if in_parts else text}
            for role, text in turns.items()
        ]
        with suppress(*_FAULTS):
            return self._tokenizer.apply_chat_template(
                messages,
                tokenize=False,
                continue_final_message=True,
                enable_thinking=False,
                date_string=_FIXED_DAY.strftime("%d %b %Y"),
                chat_template=self._template,
            )
        return ""
