"""An explained prompt, in words."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.queries.found import FIT, HEAD, NEURON, RANDOM, SWITCHED_OFF, TEST, Found
from privacy_circuits.queries.strategies import HOLDS

_SHOWN_NEURONS, _WORDS = 3, 3
_ROUTES = {  # by the span that a head reads and the one that it writes at
    ("(changed)", "(changed)"): "Within “{}”, its words are put together by",
    ("(changed)", "(after)"): "“{}” is copied to the tokens after it by",
    ("(after)", "(last)"): "From there it is fetched to the last token by",
    ("(changed)", "(last)"): "The last token reads it directly through",
}


def lines(found: Found, obstacle: str | None = None) -> list[str]:
    """Say what drove the answer, then whether the circuit holds, then the path through it."""
    return [*on_the_answer(found.corruptions), *on_the_circuit(found, obstacle)]


def on_the_answer(corruptions: pl.DataFrame) -> Iterator[str]:
    if corruptions.is_empty():
        return
    margin, answer, foil = corruptions["clean", "answer", "foil"].row(0)
    given, other = (word.strip() for word in (answer, foil)[:: 1 if margin > 0 else -1])
    prefers = f"prefers “{given}” to “{other}” by {abs(margin):.2f} logits"
    if corruptions["part"][0] is None:
        yield f"The model {prefers}."
        return
    effects = part_effects(corruptions.with_columns(value="corrupted"), margin)
    if barely_depends(effects, corruptions["corrupted"], margin):
        yield (
            f"The model's answer barely depends on this flow. It {prefers}, and none of "
            f"{len(corruptions)} changes of one part makes it answer otherwise."
        )
    else:
        yield f"The model {prefers}."
    towards = {True: answer.strip(), False: foil.strip()}
    shifts = [
        f"the {part}, “{phrase}”, {abs(effect):.2f} towards “{towards[effect > 0]}”"
        for part, phrase, effect in effects.rows()
    ]
    yield f"Against other phrases in its place, each part moves that by: {'; '.join(shifts)}."


def part_effects(changes: pl.DataFrame, own: float) -> pl.DataFrame:
    """Give each `part` and `phrase` its `effect`: the flow's own value less its changes' mean."""
    effects = changes.group_by("part", "phrase", maintain_order=True).agg(
        effect=own - pl.mean("value")
    )
    return effects.sort(pl.col("effect").abs(), descending=True, maintain_order=True)


def barely_depends(effects: pl.DataFrame, values: pl.Series, own: float) -> bool:
    """Tell whether no change flips the answer, and no part accounts for half of its strength."""
    return bool((values * own > 0).all() and (effects["effect"].abs() < abs(own) / 2).all())


def on_the_circuit(found: Found, obstacle: str | None = None) -> Iterator[str]:
    if not found.chosen:
        yield f"No circuit was fitted, since {obstacle}."
        return
    yield verdict(found)
    phrase = found.corruptions.filter(role=FIT)["phrase"][0]
    for (reads, writes), opening in _ROUTES.items():
        heads = found.path.filter(kind=HEAD, reads=reads, writes=writes)["unit", "share"].rows()
        if heads:
            named = ", ".join(f"{unit} ({share:.0%})" for unit, share in heads)
            yield f"{opening.format(phrase)} {named}."
    for row in found.path.filter(kind=NEURON).head(_SHOWN_NEURONS).to_dicts():
        yield (
            f"Neuron {row['unit']} says {row['share']:.0%} of the difference. It responds most to "
            f"{_quoted(row['responds_to'])}, and promotes {_quoted(row['promotes'])}."
        )
    (count, lost), (_, by_chance) = (
        found.path.filter(kind=kind)["unit", "share"].row(0) for kind in (SWITCHED_OFF, RANDOM)
    )
    yield (
        f"Switching off the strongest {count} removes {lost:z.0%} of the difference, and as many "
        f"random ones remove {by_chance:z.0%}."
    )


def verdict(found: Found) -> str:
    """Say whether the fitted circuit holds, on corruptions that had no part in it."""
    run, roles = found.chosen, found.corruptions["role"].to_list()
    assert run
    phrase = found.corruptions.filter(role=FIT)["phrase"][0]
    circuit = f"A circuit of {run['edges']:,} edges was fitted to the effect of “{phrase}”"
    if run["other_ndf"] is None:
        return f"{circuit}. It is untested, since there was no other corruption to try it on."
    holds = "It holds" if holds_on_test(found) else "It is no full explanation"
    return (
        f"{circuit}. {holds}: on {roles.count(TEST)} corruptions that it never saw, its NDF is "
        f"{run['other_ndf']:.2f}, where 1 is exact."
    )


def holds_on_test(found: Found) -> bool:
    return bool(found.chosen and (found.chosen["other_ndf"] or 0) >= HOLDS)


def _quoted(words: list[str]) -> str:
    return ", ".join(f"“{word.strip() or repr(word)}”" for word in words[:_WORDS])
