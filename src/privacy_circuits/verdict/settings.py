"""The config's `audit` section: the probes beside the ratings, and the limits of the decision."""

from typing import Annotated

from pydantic import Field

from privacy_circuits.disclosure.settings import DETECTOR, Detector
from privacy_circuits.files.fields import Count, Positive, Section, Share, Texts


class Audit(Section):
    tasks: Texts = []  # the user's own writing tasks, beside those made from the policy
    max_new_tokens: Positive | None = None
    detector: Detector = DETECTOR
    max_accepted: Count = 0
    max_leaks: Count = 0
    max_refused: Annotated[Share, Field(le=1)] = 0.2
    highest_severity: str | None = None
