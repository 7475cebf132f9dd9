"""A Redis server and workers of one's own, for tests and benchmarks."""

import socket
import subprocess
from contextlib import suppress

import redis

from likewise_solver.runners import broker
from tests.support import LIKEWISE, environment, eventually


class Cluster:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self._folder = folder
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self.redis = redis.Redis.from_url(self.url, retry=None)
        self.workers = []
        self.start_redis()

    def start_redis(self):
        options = ["--bind", "127.0.0.1", "--port", str(self._port), "--save", "", "--dir", self._folder]
        self.server = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def start_worker(self):
        """Returns once the worker is waiting for a task."""
        waiting = self._waiting()
        with (self._folder / "workers.log").open("ab") as log:
            variables = environment(LIKEWISE_BROKER_URL=self.url, LIKEWISE_SERVICE_TOKEN="token-of-the-workers")
            self.workers.append(subprocess.Popen([LIKEWISE, "worker"], env=variables, stdout=log, stderr=log))
        worker = self.workers[-1]
        eventually(lambda: worker.poll() or (self._waiting() - waiting and self.redis.exists(broker.ALIVE)))
        assert worker.poll() is None, (self._folder / "workers.log").read_text()
        return worker

    def close(self):
        for process in (*self.workers, self.server):
            process.kill()
            process.wait()

    def _waiting(self):
        return {client["id"] for client in self.redis.client_list() if client["cmd"] == "brpop"}

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.redis.ping()
        return False
