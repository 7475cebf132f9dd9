"""The process of a program's own server. It says where it listens, and serves until its input has a byte or ends."""

import gc
import json
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

from likewise_cli.console import show_downloads
from likewise_cli.servers.quiet import quieten_libraries
from likewise_common.errors import LikewiseError
from likewise_common.processes.child import private_pipes


def main(data_dir: Path, is_temporary: bool) -> None:
    from_parent, replies = private_pipes()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C ends a call of the program's, and the next needs this server
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    gc.set_threshold(20_000)  # as the command line does
    quieten_libraries()
    show_downloads()

    def reply(**fields: str) -> None:
        with suppress(BrokenPipeError), replies:
            replies.write(json.dumps(fields).encode() + b"\n")

    try:
        from likewise_cli.servers.private import private_address

        with private_address(data_dir, is_brief=True) as (url, key):
            reply(url=url, key=key)
            from_parent.read(1)
    except LikewiseError as error:
        reply(error=str(error))
    finally:
        if is_temporary:  # here, since the program may have been killed
            shutil.rmtree(data_dir, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] == "temporary")
