"""Jobs as a program would use them."""

from harness.support import eventually, ok


def start(collection, **body):
    reply = collection.post("/jobs", **body)
    assert reply.status_code == 202, reply.text
    return reply.json()


def ended(collection, job):
    return eventually(lambda: (now := collection.get(f"/jobs/{job['id']}"))["state"] != "running" and now)


def results(collection, job, **query):
    found = []
    while True:
        page = collection.get(f"/jobs/{job['id']}/results", **query)
        found += page["results"]
        if not page["next"]:
            return found
        query["after"] = page["next"]


def finished(collection, **body):
    """The results of a new job."""
    job = ended(collection, start(collection, **body))
    assert job["state"] == "done", job
    return results(collection, job)


def as_asked(collection, result, **options):
    """What the summaries call gives for a result's document."""
    return ok(collection.post("/summaries", documents=[result["document"]], **options))
