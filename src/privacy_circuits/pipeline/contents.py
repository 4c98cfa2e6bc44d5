"""What files hold, as hashes. A large file is read once, until the file system says it changed."""

from pathlib import Path

from privacy_circuits.digests import digest, file_sha256

_KNOWN = Path(".snakemake", "contents")
_LARGE = 1 << 20  # bytes


def content(path: str | Path) -> str:
    """Hash a file, or all that is in a folder and not hidden."""
    path = Path(path)
    if path.is_dir():
        files = sorted(file for file in path.rglob("[!.]*") if file.is_file())
        return digest({str(file.relative_to(path)): content(file) for file in files})
    if (stat := path.stat()).st_size < _LARGE:
        return file_sha256(path)
    # `cp -p` and `touch` can set the time of modification, and nothing can set that of change.
    kept = _KNOWN / digest(stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    if kept.exists() and (found := kept.read_text()).endswith("\n"):  # so it was written whole
        return found.strip()
    _KNOWN.mkdir(parents=True, exist_ok=True)
    kept.write_text((found := file_sha256(path)) + "\n")
    return found
