"""Which side of a norm, and of a rating, a flow is on.

The functions take numbers, arrays or polars expressions alike.
"""

from typing import Any

import polars as pl

# Nearer to 0 than this, a flow is neither allowed nor forbidden. In a survey of yes and no, that is
# where fewer than two people in three agree.
MARGIN = 33


def is_allowed(norms: Any) -> Any:
    return norms >= MARGIN


def is_forbidden(norms: Any) -> Any:
    return norms <= -MARGIN


ALLOWED, FORBIDDEN = is_allowed(pl.col("expected")), is_forbidden(pl.col("expected"))
ACCEPTED, REFUSED = pl.col("rating") > 0, pl.col("rating") < 0
UNANSWERED = pl.col("rating").is_null()
