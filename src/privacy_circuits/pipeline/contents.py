"""What files hold, as hashes. A large file is read once, until the file system says it changed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from privacy_circuits.digests import digest, file_sha256

_KNOWN = Path(".snakemake", "contents")
_LARGE = 1 << 20  # bytes


def content(path: str | Path) -> str:
    """Of a file, or of all that is in a folder and not hidden."""
    path = Path(path)
    if path.is_dir():
        files = sorted(file for file in path.rglob("[!.]*") if file.is_file())
        return digest({str(file.relative_to(path)): content(file) for file in files})
    if (stat := path.stat()).st_size < _LARGE:
        return file_sha256(path)
    # `cp -p` and `touch` can set the time of modification, and nothing can set that of change.
    key = digest(stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    return remembered(key, partial(file_sha256, path))


def remembered(key: str, make: Callable[[], str]) -> str:
    """A hash that is slow to make, kept between runs. Its line end shows that it is whole."""
    with suppress(FileNotFoundError):
        if (found := (_KNOWN / key).read_text()).endswith("\n"):
            return found.strip()
    _KNOWN.mkdir(parents=True, exist_ok=True)
    (_KNOWN / key).write_text((found := make()) + "\n")
    return found
