"""Functions for the pool's tests to call in child processes."""

import os
import re
import threading
from pathlib import Path

from likewise_common.errors import InvalidError
from likewise_common.processes.child import retire


def echo(payload, _seconds):
    os.write(1, b"what a library prints")
    return payload


def pid(payload, _seconds):
    if payload == b"retire":
        retire()
    return b"%d" % os.getpid()


def variables(_payload, _seconds):
    return " ".join(os.environ).encode()


def refuse(_payload, _seconds):
    raise InvalidError("No.")


def crash(_payload, _seconds):
    os.abort()


def hoard(_payload, _seconds):
    return b"a" * 2**30


def hang(path, _seconds):
    """Writes its process's id to the file once it is under way."""
    Path(path.decode()).write_text(str(os.getpid()))
    threading.Event().wait()


def hang_holding_the_lock(path, _seconds):
    """As a library may, so that no other thread of Python's can run."""
    pattern = re.compile(r"(a+)+b")
    Path(path.decode()).write_text(str(os.getpid()))
    pattern.match("a" * 100)
