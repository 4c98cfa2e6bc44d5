"""What files hold, as hashes. A large file is read once, until the file system says it changed."""

from pathlib import Path

from privacy_circuits.digests import digest, file_sha256

_KNOWN = Path(".snakemake", "contents")
_LARGE = 1 << 20  # bytes
_HASH_LENGTH = 64


def content(path: str | Path) -> str:
    """Of a file, or of all that is in a folder and not hidden."""
    path = Path(path)
    if path.is_dir():
        files = sorted(file for file in path.rglob("[!.]*") if file.is_file())
        return digest({str(file.relative_to(path)): content(file) for file in files})
    if (stat := path.stat()).st_size < _LARGE:
        return file_sha256(path)
    # `cp -p` and `touch` can set the time of modification, and nothing can set that of change.
    known = _KNOWN / digest(stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    if known.exists() and len(found := known.read_text()) == _HASH_LENGTH:
        return found
    _KNOWN.mkdir(parents=True, exist_ok=True)
    known.write_text(found := file_sha256(path))
    return found
