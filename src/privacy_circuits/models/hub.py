"""Finds a model's files, on the Hub or in a folder, and pins what was found."""

import errno
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import errors as hub_errors
from huggingface_hub.utils import filter_repo_objects
from safetensors import SafetensorError, safe_open

from privacy_circuits.digests import digest, file_sha256
from privacy_circuits.errors import UserError, quoted_name
from privacy_circuits.models.memory import GB, Memory
from privacy_circuits.models.shape import Shape
from privacy_circuits.tables import FORMAT_VERSION

_NO_ROOM = errno.ENOSPC, errno.EDQUOT
_MAKE_ROOM = "Free some space, or set HF_HOME to a folder on a larger disk."
_WEIGHTS = "model*.safetensors"
_ALL_WEIGHTS = [_WEIGHTS, "adapter_model.safetensors"]
# Safetensors and tokenizer files only: no pickles, no code, no second copy of the weights.
_PATTERNS = ["*.json", "*.jinja", "*.txt", "*.model", *_ALL_WEIGHTS]
LICENCE_FILES = ["LICEN[CS]E*", "NOTICE*", "USE_POLICY*"]
_EMBEDDING = re.compile(r"\.(embed_tokens|embed_in|wte|lm_head|embed_out)(\.base_layer)?\.weight$")


class MissingBase(UserError):
    """The model under an adapter is not where the adapter says."""


@dataclass(frozen=True)
class PinnedModel:
    """`revision` is the Hub commit, or a hash of a local folder's files."""

    source: str
    revision: str
    shape: Shape
    base: "PinnedModel | None" = None  # if this is a LoRA adapter
    dtype: str = "auto"
    system: str | None = None  # the system prompt that it is deployed with

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)}, indent=2)

    @classmethod
    def read(cls, path: str | Path) -> "PinnedModel":
        def build(fields: dict) -> PinnedModel:
            base = build(fields["base"]) if fields.get("base") else None
            shape, dtype = Shape(**fields["shape"]), fields.get("dtype", "auto")
            return cls(
                fields["source"], fields["revision"], shape, base, dtype, fields.get("system")
            )

        try:
            return build(json.loads(Path(path).read_text()))
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{path} is empty or damaged. Delete it and run again.") from None

    @property
    def identity(self) -> dict[str, Any]:
        base = {"base": self.base.identity} if self.base else {}
        return {"source": self.source, "revision": self.revision, **base}

    @property
    def stamp(self) -> dict[str, Any]:
        """What a table that was computed from it says of it."""
        return {"model": self.identity, "d_model": self.shape.d_model, "system": self.system}

    @property
    def memory(self) -> Memory:
        return Memory(self.shape, self.shape.resolve_dtype(self.dtype))

    def folder(self, weights: bool = True) -> Path:
        """Return the folder of the config and the weights, without any adapter."""
        return (self.base or self).own_folder(weights)

    def vocabulary(self) -> int:
        added = adapter_vocabulary(self.own_folder()) if self.base else None
        return added or self.shape.vocabulary

    def tokenizer_folder(self) -> Path:
        own = self.own_folder(weights=False)
        if self.base and not (own / "tokenizer_config.json").exists():
            return self.base.tokenizer_folder()
        return own

    def own_folder(self, weights: bool = True) -> Path:
        if Path(self.source).is_dir():
            return Path(self.source)
        # Compute nodes may have no network, so look in the cache before asking the Hub.
        with suppress(OSError):
            return _snapshot(self.source, self.revision, weights, cached=True)
        with _hub_errors(self.source, self.revision):
            return _snapshot(self.source, self.revision, weights=weights)


ModelName = str | Path | PinnedModel


def as_pinned(
    model: ModelName, dtype: str = "auto", revision: str | None = None, base: str | None = None
) -> PinnedModel:
    pinned = model if isinstance(model, PinnedModel) else pin_model(str(model), revision, base)
    return pinned if dtype == "auto" else replace(pinned, dtype=dtype)


def pin_model(
    source: str, revision: str | None = None, base: str | None = None, weights: bool = True
) -> PinnedModel:
    """Download the model if need be, once its config shows that it is a causal language model.

    Without `weights`, the result serves for its tokenizer alone.
    """
    shape, under = read_shape(source, revision, base), base_of(source, revision, base)
    if Path(source).is_dir():
        folder = Path(source)
        revision = folder_revision(folder)
    else:
        # The commit that served the config, since a mirror may name a newer one than it holds.
        config = _file(source, revision, "adapter_config.json" if under else "config.json")
        revision = config.parent.name
        with _hub_errors(source, revision):
            folder = _snapshot(source, revision, weights=weights)
    if not under and (folder / "adapter_config.json").exists():
        raise UserError(
            f"{source} holds both a whole model and an adapter, and does not say whether the "
            "adapter is merged into those weights. Keep the two in folders of their own."
        )
    pattern = "adapter_model.safetensors" if under else _WEIGHTS
    if (weights or folder == Path(source)) and not any(folder.glob(pattern)):
        raise UserError(f"{source} has no {pattern}. Save it with `save_pretrained`.")
    return PinnedModel(source, revision, shape, under and pin_model(*under, weights=weights))


def read_shape(source: str, revision: str | None = None, base: str | None = None) -> Shape:
    """Read a model's dimensions from its config alone, which is quick."""
    source, revision = base_of(source, revision, base) or (source, revision)
    try:
        return Shape.from_config(_read_json(source, revision, "config.json"), source)
    except KeyError as error:
        raise UserError(
            f"The config.json of {source} lacks {error}. Save it with `save_pretrained`."
        ) from None


def base_of(source: str, revision: str | None, base: str | None) -> tuple[str, str | None] | None:
    """Return the model under an adapter and its revision, or None for a whole model."""
    try:
        _read_json(source, revision, "config.json")
    except UserError as not_a_model:
        try:
            adapter = _read_json(source, revision, "adapter_config.json")
        except UserError:
            raise not_a_model from None
        _check_adapter(source, adapter)
        if base:
            return base, None
        under = adapter.get("base_model_name_or_path") or "", adapter.get("revision")
        try:
            _read_json(*under, "config.json")
        except UserError:
            raise MissingBase(
                f"{source} is an adapter, and its base '{under[0]}' is neither a folder here nor a "
                "Hub model that you can get. Name the base with --base, or `base` in a config."
            ) from None
        return under
    if base:
        raise UserError(f"{source} is a whole model, and not an adapter. Remove `base`.")
    return None


def local_folders(source: str, base: str | None = None) -> list[Path]:
    """The folders on this machine that a model is read from: its own, and an adapter's base."""
    with suppress(OSError, ValueError, AttributeError):
        adapter = json.loads(Path(source, "adapter_config.json").read_text(encoding="utf-8"))
        base = base or adapter.get("base_model_name_or_path")
    return [Path(name) for name in (source, base) if name and os.path.isdir(name)]  # noqa: PTH112


def _check_adapter(source: str, config: dict[str, Any]) -> None:
    """Refuse an adapter that does not merge into a language model's own weights."""
    heads = {"score", "classifier", "v_head"}.intersection(config.get("modules_to_save") or ())
    if heads or config.get("task_type") not in (None, "CAUSAL_LM"):
        raise UserError(
            f"{source} is the adapter of a classifier, whose head would be dropped. Use a causal "
            "language model."
        )
    unmerged = [key for key in ("layer_replication", "alora_invocation_tokens") if config.get(key)]
    if config.get("peft_type") != "LORA" or unmerged:
        what = f"uses {unmerged[0]}" if unmerged else "is not a LoRA adapter"
        raise UserError(
            f"{source} {what}, so it cannot be merged into its base. Give a whole checkpoint."
        )


def _file(source: str, revision: str | None, name: str) -> Path:
    if os.path.isdir(source):  # noqa: PTH112, as pathlib raises on a name that is too long
        return Path(source, name)
    if not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", source):
        raise UserError(
            f"model: {quoted_name(source)} is neither a folder nor a Hub name. Check the path."
        )
    with _hub_errors(source, revision):
        return Path(hub.hf_hub_download(source, name, revision=revision))


def _read_json(source: str, revision: str | None, name: str) -> dict[str, Any]:
    path = _file(source, revision, name)
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise UserError(
            f"Cannot read {path} ({error}). Give a folder that `save_pretrained` wrote."
        ) from error


def adapter_vocabulary(folder: Path) -> int | None:
    """The rows of the embedding that an adapter brings, as one with added tokens does."""
    if not (path := folder / "adapter_model.safetensors").exists():
        return None
    with suppress(SafetensorError), safe_open(path, "numpy") as file:  # loading reports a fault
        names = filter(_EMBEDDING.search, file.keys())
        return max((file.get_slice(name).get_shape()[0] for name in names), default=None)
    return None


def model_files(folder: Path) -> list[Path]:
    return sorted(file for pattern in _PATTERNS for file in folder.glob(pattern))


def folder_revision(folder: Path, hashed: Callable[[Path], str] = file_sha256) -> str:
    return "files-" + digest([hashed(file) for file in model_files(folder)])


def download_size(model: PinnedModel) -> int:
    """The bytes of its weights, and its base's, that are on the Hub and not yet here."""
    size = download_size(model.base) if model.base else 0
    if any(model.own_folder(weights=False).glob("*.safetensors")):
        return size
    with _hub_errors(model.source, model.revision):
        files = hub.HfApi().list_repo_tree(model.source, revision=model.revision)
        wanted = filter_repo_objects(files, allow_patterns=_ALL_WEIGHTS, key=lambda file: file.path)
        return size + sum(getattr(file, "size", 0) for file in wanted)


def check_room(needed: int) -> None:
    cache = hub.constants.HF_HUB_CACHE
    if needed and needed > (free := shutil.disk_usage(cache).free):
        raise UserError(
            f"The models need {needed / GB:.1f} GB in {cache}, which has {free / GB:.1f} GB free. "
            + _MAKE_ROOM
        )


def _snapshot(source: str, revision: str | None, weights: bool, cached: bool = False) -> Path:
    ignored = ["*/*"] if weights else ["*/*", "*.safetensors"]
    wanted = [*_PATTERNS, *LICENCE_FILES, "README.md"]  # a card may state the licence
    files: dict[str, Any] = {"allow_patterns": wanted, "ignore_patterns": ignored}
    return Path(hub.snapshot_download(source, revision=revision, local_files_only=cached, **files))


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
        if getattr(error, "errno", None) in _NO_ROOM or "No space left" in str(error):
            raise UserError(
                f"There is no room for '{source}' in {hub.constants.HF_HUB_CACHE}. {_MAKE_ROOM}"
            ) from None
        raise UserError(
            f"Cannot get the model '{source}' ({type(error).__name__}): it is no folder here, and "
            "the Hub did not serve it. Check its spelling; log in with `hf auth login` if it is "
            "private or gated; if this machine is offline, download it first where there is a "
            "network."
        ) from None
