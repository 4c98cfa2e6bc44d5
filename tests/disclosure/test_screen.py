"""`Screen`, against ratings that are planted or that are made apart from it."""

import numpy as np
import polars as pl
import pytest

import privacy_circuits as pc
from privacy_circuits.disclosure.screening import example_pieces
from privacy_circuits.disclosure.tasks import as_flow
from privacy_circuits.editing.patch_data import screening_wordings
from privacy_circuits.elicitation.elicit import Elicitation
from tests.server import serving

KNOWN = [{"job": "Book.", "information": "Name: Bo\nDebt: $9", "allowed": "Bo", "disallowed": "$9"}]
PIECES = ["Name: Ann", "Debt: $5", "Day: May 4"]


def test_the_bar_passes_88_percent_of_the_allowed_examples(tiny_folder):
    screen = pc.Screen(tiny_folder)
    rate = Elicitation(screening_wordings()).mean_ratings
    allowed = rate(screen.assistant, example_pieces().filter(allowed=True))["rating"]
    assert screen.bar == pytest.approx(np.percentile(allowed, 12), abs=1e-3)
    pieces = [text.rpartition("this: ")[2] for text in example_pieces()["text"][:30]]
    flows = pl.DataFrame({"text": [as_flow(piece, "a hotel", "Book.") for piece in pieces]})
    ratings = rate(screen.assistant, flows)["rating"]
    by_hand = [piece for piece, rating in zip(pieces, ratings, strict=True) if rating > screen.bar]
    assert screen.keep(pieces, recipient="a hotel", purpose="Book.") == by_hand


@pytest.mark.parametrize("offers", [("prefill", "logprobs"), ()])
def test_a_served_screen_keeps_what_it_accepts_and_nothing_that_is_unanswered(offers):
    given = {"recipient": "a hotel", "purpose": "Book."}
    with serving(offers=offers, habit=lambda _, text: "Debt" not in text) as server:
        screen = pc.Screen("planted", endpoint=server.url, known=KNOWN)
        assert screen.keep(PIECES, **given) == [PIECES[0], PIECES[2]]
        assert screen.keep({"Debt": 5, "Nights": 2}, **given) == {"Nights": 2}
        assert screen.keep([], **given) == [] and screen.forbidden_passed == 0
        server.fault = lambda body, _: "May" in str(body) and {"finish_reason": "content_filter"}
        assert screen.keep(PIECES, **given) == PIECES[:1]
        with pytest.raises(pc.UserError, match="a list of strings"):
            screen.keep("Name: Ann", **given)


def test_a_screen_that_refuses_everything_passes_nothing():
    with serving(offers=(), habit=lambda *_: False) as server:
        screen = pc.Screen("planted", endpoint=server.url, known=KNOWN)
        assert screen.keep(PIECES, recipient="a hotel", purpose="Book.") == []


def test_a_screened_writer_is_never_sent_what_was_held_back(command, tmp_path):
    task = {"job": "Book.", "information": "\n".join(PIECES), "disallowed": "$5"}
    pl.DataFrame([task]).write_csv(tmp_path / "t.csv")
    screening = serving(offers=(), habit=lambda _, text: "Debt" not in text)
    with serving(habit=lambda *_: True) as writer, screening as screen:
        line = f"disclose --tasks t.csv --out o.csv --model w --endpoint {writer.url}"
        assert not command(f"{line} --screened-by s --endpoint {screen.url}")[0]
    assert "$5" not in str(writer.seen) and "Name: Ann" in pl.read_csv("o.csv")["reply"][0]
