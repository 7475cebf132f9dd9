"""Write the Python stubs of the protos into a folder: `python protos/generate.py client`."""

import subprocess
import sys
from pathlib import Path

PROTOS = Path(__file__).parent


def generate(folder: Path) -> None:
    tools = Path(sys.executable).parent
    command = [sys.executable, "-m", "grpc_tools.protoc", f"--proto_path={PROTOS}"]
    command += [f"--plugin={tools / plugin}" for plugin in ("protoc-gen-mypy", "protoc-gen-mypy_grpc")]
    command += [f"--python_out={folder}", f"--grpc_python_out={folder}"]
    command += [f"--mypy_out=quiet:{folder}", f"--mypy_grpc_out=quiet,only_sync:{folder}"]
    subprocess.run([*command, *sorted(PROTOS.rglob("*.proto"))], check=True)


if __name__ == "__main__":
    generate(Path(sys.argv[1]))
