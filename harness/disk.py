"""A small disk of one's own to fill. It is in memory, and only the process that it is made for can see it."""

import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from harness.servers import program

_MOST_BYTES = 2**30


def on_small_disk(folder, megabytes):
    """The words that start a command for which `folder` is that disk. It takes no privilege."""
    isolated = [program("unshare"), "--map-root-user", "--mount"]
    words = [*isolated, "sh", "-c", f'mount -t tmpfs -o size={megabytes}m small "$0" && exec "$@"', str(folder)]
    if subprocess.run([*words, "true"], capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this user may not mount a disk in a namespace")
    return words


def fill(folder):
    """Take every byte that is left, as another program might."""
    assert folder.is_mount()
    assert shutil.disk_usage(folder).total <= _MOST_BYTES
    with (folder / "filler").open("ab", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(2**16))
    assert shutil.disk_usage(folder).free == 0
