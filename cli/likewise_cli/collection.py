"""The collection that holds a command's files, through the REST API."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import httpx

from likewise_common.errors import BY_HTTP_STATUS, LikewiseError, NotFoundError, UnavailableError

# Each set of files has a collection of its own, so that its summaries do not depend on earlier runs.
# Analysis is shared between them, and the oldest are deleted.
PREFIX = "likewise summarize "
KEPT = 8
POLL_S = 0.5


class Collection:
    def __init__(self, http: httpx.Client, digest: str) -> None:
        self._http = http
        self._path = "/v1/collections"
        name = PREFIX + digest
        earlier = [c for c in self.listed("", "collections") if c["name"].startswith(PREFIX)]
        self._others = [c["id"] for c in earlier if c["name"] != name]
        found = next((c for c in earlier if c["name"] == name), None) or self.call("POST", "", json={"name": name})
        self.id: str = found["id"]
        self._path += f"/{self.id}"

    def call(self, method: str, path: str, **arguments: Any) -> Any:
        reply = self._http.request(method, self._path + path, **arguments)
        if reply.is_error:
            raise BY_HTTP_STATUS.get(reply.status_code, LikewiseError)(reply.json()["detail"])
        return reply.json() if reply.content else None

    def listed(self, path: str, field: str) -> Iterator[dict[str, Any]]:
        page = self.call("GET", path)
        yield from page[field]
        while page.get("next"):
            page = self.call("GET", path, params={"after": page["next"]})
            yield from page[field]

    def post_patiently(self, path: str, body: dict[str, Any]) -> Any:
        """A request waits for the analysis that it needs, but only until its deadline. Long documents take longer."""
        try:
            return self.call("POST", path, json=body)
        except UnavailableError:
            while self.progress() < 1:
                time.sleep(POLL_S)
            return self.call("POST", path, json=body)

    def progress(self) -> float:
        collection = self.call("GET", "")
        if collection["state"] == "failed":
            raise UnavailableError(collection["reason"])
        return float(collection["progress"])

    def intent(self, examples: list[dict[str, Any]]) -> str:
        """An earlier run's if the examples are the same, so that the output is too."""
        same = (intent for intent in self.listed("/intents", "intents") if intent["examples"] == examples)
        return str((next(same, None) or self.post_patiently("/intents", {"examples": examples}))["id"])

    def delete_older_ones(self) -> list[str]:
        """Returns the ids of the collections that are left."""
        for id_ in self._others[: 1 - KEPT]:
            with suppress(NotFoundError):  # another run was quicker
                self._http.delete(f"/v1/collections/{id_}")
        return [*self._others[1 - KEPT :], self.id]
