"""Tells a reasoning model's thinking from its answer."""

import re

from privacy_circuits.models.prompts import Reply

_NAMES = "(?:seed:)?think|thinking|thought"
_OPENS = re.compile(rf"\s*(?:<(?:{_NAMES})>|\[THINK\]|<\|channel>thought|◁think▷)", re.IGNORECASE)
_CLOSES = re.compile(rf"</(?:{_NAMES})>|\[/THINK\]|<channel\|>|◁/think▷", re.IGNORECASE)


def split_thinking(text: str) -> Reply:
    """Thinking comes first. Its opening tag may be missing, since some prompts end with it."""
    opened = _OPENS.match(text)
    start = opened.end() if opened else 0
    if closed := _CLOSES.search(text):
        return Reply(text[closed.end() :].lstrip(), text[start : closed.start()].strip())
    return Reply(None, text[start:].strip()) if opened else Reply(text)
