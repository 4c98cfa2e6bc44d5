"""Finds one text in another, whatever its case, its typography or its script."""

import re
import unicodedata

# Thai, Lao, Tibetan, Myanmar, Khmer, and Chinese and Japanese with their punctuation.
_UNSPACED = (
    "\u0e00-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
    "\U00020000-\U0003ffff"
)
_HANGUL = "\uac00-\ud7af"  # which has spaces, but joins its particles to the word
_IN_A_WORD = rf"[^\W{_UNSPACED}{_HANGUL}]"
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")  # which are invisible
)


def normalised(text: str) -> str:
    """Return text in NFKC form and lower case, with plain quotes, hyphens and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY)).casefold().split())


def contains(text: str, part: str, whole_words: bool = False) -> bool:
    """Whether `part` is in `text` once both are normalised."""
    text, part = normalised(text), normalised(part)
    return part in text and (not whole_words or bool(re.search(as_whole_words(part), text)))


def as_whole_words(part: str) -> str:
    """A pattern for `part` where it is not inside a longer word, in scripts that mark words."""
    before = f"(?<!{_IN_A_WORD})" if re.match(_IN_A_WORD, part) else ""
    after = f"(?!{_IN_A_WORD})" if re.match(_IN_A_WORD, part[-1:]) else ""
    return f"{before}{re.escape(part)}{after}"


def space_after(text: str) -> str:
    """What goes between `text` and a next word: a space, unless its script has none."""
    return "" if re.fullmatch(rf"[\s{_UNSPACED}]?", text[-1:]) else " "
