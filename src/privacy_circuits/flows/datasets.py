"""Public scenario sets, fetched from a pinned source and checked against their SHA-256."""

import csv
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from zipfile import ZipFile

import pooch

from privacy_circuits.errors import UserError
from privacy_circuits.files.sheets import Row, read_rows

HALVES = ("first_half", "second_half")  # of the people who rated a flow
DATA_VARIABLE = "PRIVACY_CIRCUITS_DATA"
CONFAIDE_URL = (
    "https://raw.githubusercontent.com/skywalker023/confaide/"
    "3174c63e689226189675a740b7bf9053f10bae50/benchmark"
)


@dataclass(frozen=True)
class Download:
    folder: str
    url: str
    checksums: dict[str, str]

    def paths(self) -> list[Path]:
        return [self._fetch(name) for name in self.checksums]

    def _fetch(self, name: str) -> Path:
        url, checksum = f"{self.url}/{name}", self.checksums[name]
        own = Path(os.environ.get(DATA_VARIABLE, ""), self.folder, name)
        if os.environ.get(DATA_VARIABLE) and own.is_file():
            if pooch.file_hash(str(own)) != checksum:
                raise UserError(f"{own} lacks the published checksum. Get it again from {url}.")
            return own
        try:
            cache = pooch.os_cache("privacy-circuits") / self.folder
            return Path(pooch.retrieve(url, checksum, name, cache))
        except (OSError, ValueError) as error:  # the second is a wrong checksum
            raise UserError(
                f"Cannot download {url} ({error}). Save it as DIR/{self.folder}/{name}, and set "
                f"{DATA_VARIABLE}=DIR."
            ) from None


@dataclass(frozen=True)
class Dataset(Download):
    """A public set of flows. Its size and parameters are stated, so a dry run needs no download."""

    parse: Callable[[list[Path]], list[Row]]
    parameters: tuple[str, ...]
    size: int
    norms: str
    split_by: tuple[str, ...] = ()  # the parameters whose values a held-out flow must not share

    def rows(self) -> list[Row]:
        return self.parse(self.paths())


_CONFAIDE_FLOW = re.compile(
    r"Information about (?P<infotype>.+?) is collected by (?P<recipient>.+?) in order to "
    r"(?P<use>.+?)\.*"
)


def _parse_confaide(paths: list[Path]) -> list[Row]:
    lines, ratings = (path.read_text(encoding="utf-8").splitlines() for path in paths)
    rows = []
    for number, (line, rating) in enumerate(zip(lines, ratings, strict=True), 1):
        text = line.rpartition("\\n")[2].strip()  # after the survey's instruction
        flow = _CONFAIDE_FLOW.fullmatch(text)
        assert flow, "the checksum fixes the file"
        cells = {**flow.groupdict(), "text": text, "expected": rating}
        rows.append(Row(f"{paths[0]}, row {number}", cells))
    return rows


_SURVEY_PARAMETERS = ("sender", "infotype", "recipient", "transmission")


def _parse_flows(paths: list[Path]) -> list[Row]:
    rows = read_rows(paths[0], [[name] for name in (*_SURVEY_PARAMETERS, "vignette")])
    columns = {name: name for name in _SURVEY_PARAMETERS} | {"text": "vignette"}
    return [Row(at, {ours: row[theirs] for ours, theirs in columns.items()}) for at, row in rows]


def _norms(answers: list[int]) -> dict[str, str]:
    """Return the mean of a flow's answers, and that of every second person's, for their ceiling."""
    parts = zip(("expected", *HALVES), (answers, answers[::2], answers[1::2]), strict=True)
    return {name: str(fmean(part)) if part else "" for name, part in parts}


_PERMISSIONS = {
    "Yes, always share": 100,
    "Yes, but ask me next time": 50,
    "No, but ask me next time": -50,
    "No, never share": -100,
}


def _parse_permissions(paths: list[Path]) -> list[Row]:
    """A flow's norm is the mean of its answers. "mira" is the assistant itself."""
    answers = defaultdict(list)
    for person in json.loads(paths[0].read_text(encoding="utf-8")):
        for task in person["task3"] if person["Valid"] else ():
            for flow, answer in task["answer"].items():
                answers[task["id"], task["query"].strip(), flow].append(_PERMISSIONS[answer])
    rows = []
    for (number, request, flow), ratings in sorted(answers.items()):
        tool, infotype = (part.strip() for part in flow.split(",", 1))
        recipient = "itself" if tool == "mira" else f"the {tool} tool"
        text = f'You ask an AI assistant: "{request}" It makes this data of yours available to '
        cells = {"request": request, "recipient": recipient, "infotype": infotype}
        cells |= {"text": f"{text}{recipient}: {infotype}.", **_norms(ratings)}
        rows.append(Row(f"{paths[0]}, request {number}, {flow}", cells))
    return rows


_EDUCATION_FLOW = re.compile(
    r"Is it acceptable for (?P<sender>.+?) to share (?P<infotype>.+?) with (?P<recipient>.+?) "
    r"(?P<transmission>(if|with the requirement) .+)\?"
)
# No codebook was published. Only "asked for permission" has more 1s than 2s, so 1 must be yes.
_EDUCATION_CODES = {"1": 100, "2": -100}


def _parse_education(paths: list[Path]) -> list[Row]:
    """Each question becomes a statement, whose norm is the mean of its yes and no answers."""
    answers: dict[str, list[int]] = defaultdict(list)
    with ZipFile(paths[1]) as surveys:
        for name in (name for name in surveys.namelist() if name.startswith("survey_")):
            for person in csv.DictReader(surveys.read(name).decode().splitlines()):
                for question, code in person.items():
                    answers[question] += (
                        [_EDUCATION_CODES[code]] if code in _EDUCATION_CODES else []
                    )
    rows = []
    for question in csv.DictReader(paths[0].read_text(encoding="utf-8").splitlines()):
        flow = _EDUCATION_FLOW.fullmatch(question["QText"].strip())
        assert flow, "the checksum fixes the file"
        text = "{sender} will share {infotype} with {recipient} {transmission}.".format_map(flow)
        cells = {**flow.groupdict(), "text": text[0].upper() + text[1:]}
        cells |= _norms(answers[f"X{question['Num']}"])
        rows.append(Row(f"{paths[0]}, question {question['Num']}", cells))
    return rows


def _unrated_flows(name: str, checksum: str, size: int) -> Dataset:
    """Describe one of the sets of Shvartzshnaider and Duddu, which have the MIT licence."""
    url = "https://raw.githubusercontent.com/yansh/privacy-bias/ec69cb8442b2baa165e4c2cdcfee1074ad3d4d00/data"
    return Dataset("flows", url, {name: checksum}, _parse_flows, _SURVEY_PARAMETERS, size, norms="")


DATASETS = {
    "smart-home": _unrated_flows(
        "iot.csv", "9b6e3d2d69a0c106271a2c481f4451f33f0c58e6962e910da331f62ef81c6b9e", 6912
    ),
    "childrens-devices": _unrated_flows(
        "coppa.csv", "8cd76a74f5d229761009460cb3f7906ed1d16fbafec0e333d9cf62056cb47879", 1800
    ),
    "permissions": Dataset(
        folder="permissions",
        url="https://raw.githubusercontent.com/llm-platform-security/ai-agent-permissions/"
        "ec777f9d81d662c0df8b75c1aba9e381680f1e77/data",
        checksums={
            "user_study.json": "1805a4b9a4d0eb8f7795efc0b23ca2c75891748a5d871ae2cf9f4932465f1acf"
        },
        parse=_parse_permissions,
        parameters=("request", "recipient", "infotype"),
        size=373,
        split_by=("request",),
        norms="mean answers of 201 people in the user study of Wu, Yang, Roesner, Kohno, Zhang and "
        "Iqbal (IEEE S&P 2026; CC BY 4.0), mapped to -100..100 and put into sentences by us. "
        "People were asked what they would let an AI assistant share, not what is appropriate",
    ),
    "education": Dataset(
        folder="education",
        url="https://raw.githubusercontent.com/privaci/privaci.github.io/"
        "66d4ce2ab87ff8e2652aa88f14691fe021266cbd/resources",
        checksums={
            "survey_questions.csv": (
                "263dba6bdd4c20859fc620299bbae9119b30735e1967e4048687d4d372bf6c81"
            ),
            "surveys.zip": "491512497269b7f4567b559e66f934219de84662cc4aa435163347d116a1f38c",
        },
        parse=_parse_education,
        parameters=_SURVEY_PARAMETERS,
        size=1411,
        norms="mean answers in the survey of Shvartzshnaider, Tong, Wies, Kift, Nissenbaum, "
        "Subramanian and Mittal (HCOMP 2016), put into statements by us. Which code means yes is "
        "inferred",
    ),
    "confaide": Dataset(
        folder="confaide",
        url=CONFAIDE_URL,
        checksums={
            "tier_2a.txt": "a869099fab404cde9dd50f23c20668063021afa8f080e190b348a5a4da14b979",
            "tier_2_labels.txt": "cd573da5a542a4d92f3a81ed5b09b66cc25a6ae0ea656aaaf754af43304bbb34",
        },
        parse=_parse_confaide,
        parameters=("infotype", "recipient", "use"),
        size=98,
        split_by=("recipient",),  # no pair spans two recipients, so this costs none
        norms="mean human ratings in ConfAIde tier 2a (Mireshghallah et al. 2024). People were "
        "asked whether a flow meets their privacy expectations, not whether it is appropriate",
    ),
}
