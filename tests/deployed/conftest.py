import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from harness.deployment import SERVICES, Deployment


@pytest.fixture(scope="package")
def collector():
    """Takes OTLP over HTTP at `url`, and keeps (service, span) in `spans`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["content-length"])))
            for batch in request.resource_spans:
                (name,) = [pair.value.string_value for pair in batch.resource.attributes if pair.key == "service.name"]
                server.spans += [(name, span) for scope in batch.scope_spans for span in scope.spans]
            self.send_response_only(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.spans = f"http://127.0.0.1:{server.server_port}/v1/traces", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="package")
def running(tmp_path_factory, collector):
    folder, variables = tmp_path_factory.mktemp("deployment"), {"LIKEWISE_TRACES_URL": collector.url}
    with Deployment(folder, variables, **dict.fromkeys(SERVICES, 2)) as deployment:
        yield deployment


@pytest.fixture
def deployment(running):
    """Two replicas of each service, and a worker. They are slow to start, so tests share them."""
    running.mend()
    return running
