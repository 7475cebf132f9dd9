"""A run whose models are in place tells nobody about itself."""

import os
import re
import subprocess
import sys
from ipaddress import ip_address

import pytest
from huggingface_hub.constants import HF_HOME
from PIL import Image, ImageDraw

from harness.servers import program
from harness.support import LIKEWISE, SAMPLES

_ADDRESS = re.compile(r'_port=htons\((\d+)\)[^}]*?"([\da-f.:]+)"')
_OWN_HOST = "192.0.2.1"  # not loopback, but inside the namespace it is the machine itself
_CAPTURED = {"capture_output": True, "text": True}


@pytest.fixture
def watched(tmp_path):
    """Runs a command in a network namespace that nothing can leave. Returns the addresses to which it turned."""
    isolated = [program("unshare"), "--map-root-user", "--net"]
    if subprocess.run([*isolated, "true"], capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this user may not make a network namespace")
    ip, log = program("ip"), tmp_path / "calls"
    network = f'{ip} link set lo up && {ip} address add {_OWN_HOST} dev lo && exec "$@"'
    strace = [program("strace"), "-f", "--seccomp-bpf", "-s0", "-o", log, "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
    # Nothing is inherited: a proxy would hide a connection, and ONNX Runtime keeps quiet where it sees CI's variables.
    variables = {"HOME": str(tmp_path / "home"), "HF_HOME": HF_HOME, "PATH": os.defpath}
    (tmp_path / "home").mkdir()

    def run(*command):
        done = subprocess.run([*isolated, "sh", "-c", network, "sh", *strace, *command], env=variables, **_CAPTURED)
        assert done.returncode == 0, done.stderr
        found = _ADDRESS.findall(log.read_text())
        return {(ip_address(host.removeprefix("::ffff:")), int(port)) for port, host in found}

    return run


def outward(addresses):
    """A low port on loopback is a resolver or a mirror, which would pass the request on."""
    return {(str(host), port) for host, port in addresses if not host.is_loopback or 0 < port < 1024}


def test_a_connection_by_a_child_process_would_be_seen(watched):
    connect = (
        f"import socket; s = socket.create_server(('{_OWN_HOST}', 8000)); socket.socket().connect(s.getsockname())"
    )
    assert outward(watched("sh", "-c", f'"{sys.executable}" -c "{connect}" & wait')) == {(_OWN_HOST, 8000)}


def test_a_run_opens_no_connection_beyond_loopback(watched, tmp_path, towns):
    towns.wait()  # so the models are in place
    picture, scan = Image.new("L", (400, 70), 255), tmp_path / "scan.png"  # a child process reads it, with ONNX Runtime
    ImageDraw.Draw(picture).text((20, 20), "The ferry is cancelled.", font_size=28)
    picture.save(scan)
    addresses = watched(LIKEWISE, "summarize", SAMPLES / "towns/ashmere.txt", scan, "--data-dir", tmp_path / "data")
    assert addresses, "the services call one another"
    assert not outward(addresses)
    # ONNX Runtime may upload only after a short run has ended, but it stores an id for the device at once.
    assert not list((tmp_path / "home").rglob("Microsoft"))


def test_telemetry_is_off_before_its_libraries_load():
    probe = """if True:
        import os, sys

        def note(event, arguments):
            if event == "import" and arguments[0] in ("onnxruntime", "huggingface_hub"):
                print(os.environ["ORT_DISABLE_TELEMETRY"], os.environ["HF_HUB_DISABLE_TELEMETRY"])

        sys.addaudithook(note)
        import likewise_topics.runtime, huggingface_hub, onnxruntime
    """
    done = subprocess.run([sys.executable, "-c", probe], env={"PATH": os.defpath}, **_CAPTURED)
    assert set(done.stdout.splitlines()) == {"1 1"}, done.stderr
