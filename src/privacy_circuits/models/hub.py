"""Finds a model's files, on the Hub or in a folder, and pins what was found."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors as hub_errors

from privacy_circuits.digests import digest, file_sha256
from privacy_circuits.errors import UserError
from privacy_circuits.models.shape import Shape

# Safetensors and tokenizer files only: no pickles, no code, no second copy of the weights.
_PATTERNS = ["*.json", "*.jinja", "*.txt", "*.model", "model*.safetensors"]


@dataclass(frozen=True)
class PinnedModel:
    """`revision` is the Hub commit, or a hash of a local folder's files."""

    source: str
    revision: str
    shape: Shape

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2)

    @classmethod
    def read(cls, path: str | Path) -> "PinnedModel":
        fields = json.loads(Path(path).read_text())
        return cls(fields["source"], fields["revision"], Shape(**fields["shape"]))

    def folder(self) -> Path:
        if Path(self.source).is_dir():
            return Path(self.source)
        # Compute nodes may have no network, so look in the cache before asking the Hub.
        with suppress(OSError):
            return _snapshot(self.source, self.revision, local_files_only=True)
        with _hub_errors(self.source, self.revision):
            return _snapshot(self.source, self.revision)


def pin_model(source: str, revision: str | None = None) -> PinnedModel:
    """Download the model if need be, once its architecture is known to be supported."""
    shape = read_shape(source, revision)
    if Path(source).is_dir():
        folder = Path(source)
        revision = "files-" + digest([file_sha256(file) for file in model_files(folder)])
    else:
        with _hub_errors(source, revision):
            folder = _snapshot(source, revision)
        revision = folder.name
    if not any(folder.glob("model*.safetensors")):
        raise UserError(f"{source} has no model*.safetensors. Save it with `save_pretrained`.")
    return PinnedModel(source, revision, shape)


def read_shape(source: str, revision: str | None = None) -> Shape:
    """Needs `config.json` alone, so it answers quickly whether a model can be used."""
    if Path(source).is_dir():
        path = Path(source) / "config.json"
    elif re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", source):
        with _hub_errors(source, revision):
            path = Path(hub.hf_hub_download(source, "config.json", revision=revision))
    else:
        raise UserError(f"The model '{source}' is neither a folder nor a Hub name. Check the path.")
    try:
        return Shape.from_config(json.loads(path.read_text(encoding="utf-8")), source)
    except (OSError, ValueError, KeyError) as error:
        raise UserError(
            f"Cannot read {path} ({error}). Give a folder that `save_pretrained` wrote."
        ) from error


def model_files(folder: Path) -> list[Path]:
    return sorted(file for pattern in _PATTERNS for file in folder.glob(pattern))


def _snapshot(source: str, revision: str | None, local_files_only: bool = False) -> Path:
    return Path(
        hub.snapshot_download(
            source,
            revision=revision,
            allow_patterns=_PATTERNS,
            ignore_patterns=["*/*"],
            local_files_only=local_files_only,
        )
    )


@contextmanager
def _hub_errors(source: str, revision: str | None) -> Iterator[None]:
    try:
        yield
    except hub_errors.GatedRepoError:
        raise UserError(
            f"{source} is gated. Accept its licence at https://huggingface.co/{source}, then run "
            "`hf auth login` or set HF_TOKEN."
        ) from None
    except hub_errors.RevisionNotFoundError:
        raise UserError(f"{source} has no revision '{revision}'. Check `revision`.") from None
    except (hub_errors.HfHubHTTPError, hub_errors.HFValidationError, OSError) as error:
        raise UserError(
            f"Cannot get the model '{source}' ({type(error).__name__}): it is no folder here, and "
            "the Hub did not serve it. Check its spelling; log in with `hf auth login` if it is "
            "private or gated; if this machine is offline, download it first where there is a "
            "network."
        ) from None
