"""Write all that is generated: `python protos/generate.py client`.

That is the protos' Python stubs, and from the gateway's routes the public .proto and the client's types and methods.
"""

import subprocess
import sys
from pathlib import Path

PROTOS = Path(__file__).parent
PUBLIC = PROTOS / "likewise/api/v1/api.proto"


def generate(folder: Path) -> None:
    tools = Path(sys.executable).parent
    command = [sys.executable, "-m", "grpc_tools.protoc", f"--proto_path={PROTOS}"]
    command += [f"--plugin={tools / plugin}" for plugin in ("protoc-gen-mypy", "protoc-gen-mypy_grpc")]
    command += [f"--python_out={folder}", f"--grpc_python_out={folder}"]
    command += [f"--mypy_out=quiet:{folder}", f"--mypy_grpc_out=quiet,only_sync:{folder}"]
    subprocess.run([*command, *sorted(PROTOS.rglob("*.proto"))], check=True)


def from_routes(folder: Path) -> dict[Path, str]:
    """The files that follow from the routes, and what each should hold."""
    from likewise_gateway.app import create_app  # the routes import the stubs, so those come first
    from likewise_gateway.operations import Api
    from protos import public_proto, python_client

    api = Api(create_app().openapi())
    return {
        PUBLIC: public_proto.write(api, PUBLIC.read_text("utf-8")),
        folder / "likewise/types.py": python_client.types(api),
        folder / "likewise/operations.py": python_client.operations(api),
    }


if __name__ == "__main__":
    sys.path[0] = str(PROTOS.parent)  # this folder's likewise/ would pass for the package
    generate(Path(sys.argv[1]))
    for path, content in from_routes(Path(sys.argv[1])).items():
        path.write_text(content, "utf-8")
    generate(Path(sys.argv[1]))
