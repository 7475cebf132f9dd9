import signal
import sys
from subprocess import CompletedProcess

import pytest

from likewise_cli.main import main


@pytest.fixture
def command(monkeypatch, capsys):
    """Like `likewise`, in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["likewise", *map(str, arguments)])
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        if isinstance(ended.value.code, str):
            return CompletedProcess(arguments, 1, out, f"{err}{ended.value.code}\n")
        return CompletedProcess(arguments, ended.value.code or 0, out, err)

    return run
