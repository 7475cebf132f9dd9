"""docker-compose.yml without Docker: each container's own command and environment, as a process on loopback.

    with Deployment(folder, worker=2) as deployment:
        http = client(deployment.url, deployment.new_key("acme"))
        deployment["worker"].kill()

Only addresses change: every replica gets free ports, and a service's name becomes the list of its replicas.
"""

import json
import re
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx
import yaml
from prometheus_client.parser import text_string_to_metric_families

from harness.servers import Postgres, Process, Redis, free_port
from harness.support import DIRECT, KEY, LIKEWISE, ROOT, client, environment, eventually

SERVICES = ("ingest", "topics", "intent", "solver", "gateway")


def new_secrets(folder):
    subprocess.run([ROOT / "deploy" / "new-secrets.sh"], cwd=folder, check=True)
    return dict(line.split("=") for line in (folder / ".env").read_text().splitlines())


def containers(variables):
    """The compose file's services, with `variables` put in as compose would."""

    def value(match):
        name, kind, rest = match.groups()
        return variables[name] if kind == "?" else variables.get(name, rest)

    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    return json.loads(re.sub(r"\$\{(\w+):([-?])(.*?)\}", value, json.dumps(services)))


class Replica(Process):
    def __init__(self, container, log):
        self.port, self.grpc_port, self.metrics_port = free_port(), free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.container = container
        swaps = {"likewise": LIKEWISE, "0.0.0.0": "127.0.0.1", "9090": self.metrics_port}
        swaps |= {"50051": self.port, "8080": self.port}
        super().__init__([swaps.get(word, word) for word in container["command"]], log)
        self._probe = httpx.Client(base_url=f"http://127.0.0.1:{self.metrics_port}", **DIRECT)

    def is_ready(self):
        with suppress(httpx.TransportError):
            return self._probe.get("/readyz").is_success
        return False

    def metrics(self):
        families = text_string_to_metric_families(self._probe.get("/metrics").text)
        return [sample for family in families for sample in family.samples]

    def logged(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]


class Deployment(ExitStack):
    """`scale` gives replicas by name, as compose's --scale does. `variables` are as if from .env."""

    def __init__(self, folder, variables=None, **scale):
        super().__init__()
        self._folder, self._scale = folder, scale
        self.variables = new_secrets(folder) | {"LIKEWISE_API_KEY": KEY} | (variables or {})
        self._containers = containers(self.variables)
        self.replicas = {}

    def __enter__(self):
        try:
            self._start_stores()
            self._start_replicas()
        except BaseException:
            self.close()
            raise
        return self

    def __getitem__(self, name):
        """The first replica of a service, or PostgreSQL or Redis."""
        return {"postgres": self.postgres, "redis": self.redis}.get(name) or self.replicas[name][0]

    @property
    def url(self):
        return self["gateway"].url

    def run(self, name, *command):
        """Like `docker compose run`. Returns what the command printed."""
        arguments = (command or self._containers[name]["command"])[1:]
        done = subprocess.run([LIKEWISE, *arguments], env=self.environment(name), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def new_key(self, tenant):
        return self.run("gateway", "likewise", "keys", "create", "--tenant", tenant).strip()

    @contextmanager
    def extra(self, name, **variables):
        """One more worker or gateway for a while. Callers would not find a late replica of any other service."""
        replica = self._new_replica(name)
        try:
            self._start(name, replica, **variables)
            yield replica.wait_until_ready()
        finally:
            replica.kill()
            self.replicas[name].remove(replica)

    def metrics(self, name):
        """The Prometheus samples of all its replicas."""
        return [sample for replica in self.replicas[name] for sample in replica.metrics()]

    def mend(self):
        """Start whatever is not running, as compose would, and wait until all is ready."""
        for group in ([self.postgres, self.redis], [each for replicas in self.replicas.values() for each in replicas]):
            for process in group:
                process.thaw() if process.family() else process.start()
            for process in group:
                process.wait_until_ready()
        for gateway in self.replicas["gateway"]:
            with client(gateway.url) as http:
                eventually(lambda http=http: http.get("/readyz").is_success)

    def environment(self, name):
        places = {"postgres:5432": f"127.0.0.1:{self.postgres.port}", "redis:6379": f"127.0.0.1:{self.redis.port}"}
        for service, replicas in self.replicas.items():
            places[f"{service}:50051"] = "ipv4:" + ",".join(f"127.0.0.1:{replica.port}" for replica in replicas)
        variables = {
            variable: re.sub(r"[a-z]+:\d+", lambda match: places.get(match[0], match[0]), value)
            for variable, value in self._containers[name]["environment"].items()
        }
        return environment(**variables)

    def _start_stores(self):
        postgres, redis = self._containers["postgres"], self._containers["redis"]
        self.redis = Redis(self._folder, redis["command"][1:], redis["environment"]["REDISCLI_AUTH"])
        self.callback(self.redis.start().kill)
        self.postgres = Postgres(self._folder, postgres["command"][1:], postgres["environment"]["POSTGRES_PASSWORD"])
        self.callback(self.postgres.start().close)
        self.redis.wait_until_ready()
        self.postgres.wait_until_ready().create_database()
        self.run("migrate")

    def _start_replicas(self):
        for name in (*SERVICES, "worker"):
            for _ in range(self._scale.get(name, 1)):
                self._new_replica(name)
        for name, replicas in self.replicas.items():
            for replica in replicas:
                self._start(name, replica)
        self.mend()

    def _new_replica(self, name):
        replicas = self.replicas.setdefault(name, [])
        replicas.append(Replica(self._containers[name], self._folder / f"{name}-{len(replicas) + 1}.log"))
        self.callback(replicas[-1].kill)
        return replicas[-1]

    def _start(self, name, replica, **changes):
        variables = replica.options["env"] = self.environment(name) | changes
        if "LIKEWISE_GRPC_PORT" in variables:
            variables["LIKEWISE_GRPC_PORT"] = str(replica.grpc_port)
        replica.start()
