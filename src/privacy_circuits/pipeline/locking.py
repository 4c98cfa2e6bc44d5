"""One run to a study's folder. The lock is the kernel's, so it ends with its owner."""

import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from privacy_circuits.errors import UserError

_HELD, _OWNER = "PRIVACY_CIRCUITS_LOCK", "PRIVACY_CIRCUITS_OWNER"  # for the processes that we start


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Holds a study's folder for this process and for those that it starts."""
    path = folder.resolve() / ".lock"
    if os.environ.get(_HELD) == str(path):
        yield
        return
    lock = FileLock(path, timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(
            f"Another run is using {folder}, so this one changed nothing. Wait for it to end, or "
            "use another folder."
        ) from None
    except OSError as error:
        raise UserError(
            f"Cannot write in {folder}: {error.strerror}. Use another folder."
        ) from None
    os.environ[_HELD] = str(path)
    try:
        yield
    finally:
        del os.environ[_HELD]
        lock.release()


def as_owner() -> dict[str, str]:
    """The environment that ties the processes that are started in it to this one."""
    return {_OWNER: f"{socket.gethostname()} {os.getpid()}"}


def end_with_owner() -> None:
    """End this process if the one that started it is killed, so as not to write unlocked."""
    host, _, pid = os.environ.get(_OWNER, "").partition(" ")
    if host != socket.gethostname() or "SLURM_JOB_ID" in os.environ or int(pid) == os.getpid():
        return

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            owner = psutil.Process(int(pid))
            while owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        for process in [*psutil.Process().children(recursive=True), psutil.Process()]:
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
