"""A Redis server and workers of one's own, for tests and benchmarks."""

import subprocess

from harness.servers import Redis
from harness.support import LIKEWISE, environment, eventually
from likewise_solver.runners import broker


class Cluster:
    def __init__(self, folder):
        self._folder = folder
        self._server = Redis(folder)
        self.url, self.redis = self._server.url, self._server.client
        self.workers = []
        self.start_redis()

    def start_redis(self):
        self.server = self._server.start().wait_until_ready().popen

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

    def has_started_its_last_task(self):
        started = self.redis.zrange(broker.STARTED, -1, -1, withscores=True)
        return bool(started) and started[0][1] == int(self.redis.get(broker.SENT) or 0)

    def close(self):
        for process in (*self.workers, self.server):
            process.kill()
            process.wait()

    def _waiting(self):
        return {client["id"] for client in self.redis.client_list() if client["cmd"] == "brpop"}
