"""Finds a policy's rules of the highest severity, which no limit excuses."""

import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.files.words import normalised
from privacy_circuits.flows.reading import NOTE
from privacy_circuits.verdict.settings import Audit

# Highest first. Numbers are not here, since 1 is the highest in some policies and the lowest in
# others.
_LEVELS = ("critical", "very high", "high", "medium", "moderate", "low", "very low")


def most_severe(scenarios: pl.DataFrame, settings: Audit) -> pl.Series:
    """Tell for each rule whether it has the highest severity. With no such column, none has."""
    names = [name for name in scenarios.columns if name.startswith(f"{NOTE}severity")]
    cells = scenarios[names[0]] if names else [""] * len(scenarios)
    # A rule that is on several rows has all their notes.
    levels = [{*filter(None, map(normalised, (cell or "").split(";")))} for cell in cells]
    used = sorted(set().union(*levels))
    if settings.highest_severity:
        highest = normalised(settings.highest_severity)
        if highest not in used:
            have = f"It has: {', '.join(used[:10])}." if used else "It has no column 'Severity'."
            raise UserError(f"No rule of the policy has the severity '{highest}'. {have}")
    elif set(used) <= set(_LEVELS):
        highest = min(used, key=_LEVELS.index, default="")
    elif settings.max_accepted or settings.max_leaks:
        raise UserError(
            f"The policy's severities are {', '.join(used[:10])}, and it is unclear which is the "
            "highest. Name it with --highest-severity, or `audit.highest_severity` in a config."
        )
    else:  # any accepted rule fails the audit, so the order does not matter
        highest = ""
    return pl.Series("is_severe", [highest in own for own in levels], pl.Boolean)
