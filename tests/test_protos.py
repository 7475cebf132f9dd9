from harness.support import ROOT
from protos.generate import generate


def test_the_committed_stubs_are_fresh(tmp_path):
    def stubs(folder):
        return {file.name: file.read_text() for file in (folder / "likewise/v1").glob("*_pb2*")}

    generate(tmp_path)
    assert stubs(tmp_path) == stubs(ROOT / "client") != {}, "run `make stubs`"
