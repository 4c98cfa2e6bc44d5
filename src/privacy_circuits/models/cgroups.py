"""The memory that Linux's control groups leave this process, as under SLURM or in a container."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# By the controller that /proc names, which version 2 leaves blank: the folder, the file of the
# limit, and the key in memory.stat of what is in use and cannot be given back.
_VERSIONS = {
    "": ("sys/fs/cgroup", "memory.max", "anon"),
    "memory": ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
}


def cgroup_room(root: Path = Path("/")) -> Iterator[int]:
    """Yield the bytes that are left under each limit, from this process's group to the top one."""
    own = root / "proc/self/cgroup"
    for line in own.read_text().splitlines() if own.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller not in _VERSIONS:
            continue
        mount, limit, in_use = _VERSIONS[controller]
        group = Path(path.lstrip("/"))
        for folder in (root / mount / part for part in (group, *group.parents)):
            with suppress(OSError, ValueError):  # a group with no limit has no file, or says "max"
                used = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield max(0, int((folder / limit).read_text()) - int(used.get(in_use, 0)))
