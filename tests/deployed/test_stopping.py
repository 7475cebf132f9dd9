"""Draining. It runs after the other tests of the deployment, which would have to wait for its replicas' return."""

from concurrent.futures import ThreadPoolExecutor

from harness.support import Collection, client, eventually


def test_sigterm_lets_requests_under_way_finish(deployment):
    with client(deployment.url) as http, ThreadPoolExecutor() as threads:
        collection = Collection(http)
        note = collection.add("note", sentences=[f"Gauge {n} rose slowly before dawn." for n in range(20)])
        deployment["topics"].freeze()  # for less long than it takes to be dropped: the request stays under way
        deployment.replicas["topics"][1].freeze()
        waiting = threads.submit(collection.summarize, "note")
        try:
            (busy,) = eventually(lambda: [r for r in deployment.replicas["intent"] if _is_busy(r)])
            for replica in (busy, deployment["gateway"]):
                replica.popen.terminate()
            eventually(lambda: not busy.is_ready() and not deployment["gateway"].is_ready())
        finally:
            for replica in deployment.replicas["topics"]:
                replica.thaw()
        assert waiting.result()["sentences"][0]["document"] == note
    assert [replica.popen.wait() for replica in (busy, deployment["gateway"])] == [0, 0]
    with client(deployment.replicas["gateway"][1].url) as http:
        assert Collection(http, collection.id).summarize("note")["sentences"] == waiting.result()["sentences"]


def _is_busy(replica):
    return any(each.value for each in replica.metrics() if each.name == "likewise_calls_under_way")
