"""Whole commands against an earlier release, from cold files with the models in place, and how soon a table shows rows.

python -m benchmarks.everyday DATA RELEASE_CHECKOUT [PART...], where the parts are short, table, first and sight.
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import compare, seconds
from benchmarks.workloads import all_excerpts, serving
from harness.support import LIKEWISE, SAMPLES, Collection, ok

README = """
import likewise
text = "The ferry is cancelled today. Buses leave hourly. Tickets are refunded online."
likewise.summarize(text, query="Can I get a refund?")
"""
TRIES, ROWS, IN_SIGHT = 5, 1_000, 30


def short(data: Path, release: Path, scratch: Path) -> None:
    def page(programs: Path) -> float:
        folder = tempfile.mkdtemp(dir=scratch)
        return seconds(programs / "likewise", "summarize", SAMPLES / "towns/ashmere.txt", "--data-dir", folder)

    for name, run in {"One page": page, "The README's": lambda own: seconds(own / "python", "-c", README)}.items():
        times = [(run(Path(LIKEWISE).parent), run(release)) for _ in range(TRIES)]
        compare(name, *map(statistics.median, zip(*times, strict=True)), "the release")


def table(data: Path, release: Path, scratch: Path) -> None:
    contracts = data / "reviews/contracts"
    line = ["table", contracts / "documents", "--examples", examples(contracts, scratch / "examples")]
    for name in ("The contracts' table", "The same again"):
        ours, theirs = (
            seconds(program, *line, "-o", scratch / f"{number}.json", "--data-dir", scratch / f"table-{number}")
            for number, program in enumerate([LIKEWISE, release / "likewise"])
        )
        compare(name, ours, theirs, "the release")


def first(data: Path, release: Path, scratch: Path) -> None:
    """The same table by REST, once its columns are taught: from the first upload to the first row and to the last."""
    contracts = data / "reviews/contracts"
    files = sorted((contracts / "documents").iterdir())
    with serving(LIKEWISE) as server:
        shown, collection = Collection(server.http), Collection(server.http)
        columns = []
        for folder in sorted(examples(contracts, scratch / "examples").iterdir()):
            own = []
            for file in folder.iterdir():
                id_ = _sent(shown, contracts / "documents" / f"{file.stem}.pdf", 60)
                if found := ok(shown.post(f"/documents/{id_}/matches", quotes=[file.read_text()]))["sentences"]:
                    own.append({"document": id_, "sentences": found})
            columns.append({"intent": ok(shown.post("/intents", name=folder.name, examples=own))["id"]})
        ok(server.http.patch(f"{collection.path}/table", json={"columns": columns}))
        start, first_s = time.monotonic(), 0.0
        for file in (file for file in files if file.name not in shown.ids):
            _sent(collection, file, 0)
            if not first_s and any(map(_is_made, collection.get("/table")["rows"])):
                first_s = time.monotonic() - start
        while any(scan["state"] == "reading" for scan in collection.get("/scans")["scans"]):
            collection.get("/table", limit=1)
            time.sleep(1)
        _wait_for_all(collection)
        compare("The first row", first_s, time.monotonic() - start, "the last")


def sight(data: Path, release: Path, scratch: Path) -> None:
    with serving(LIKEWISE) as server:
        collection = Collection(server.http)
        documents = [{"name": str(n), "sentences": own} for n, own in enumerate(all_excerpts(data, 20)[:ROWS])]
        ids = [own["id"] for own in ok(collection.post("/documents/bulk", documents=documents))["documents"]]
        taught = [{"document": id_, "sentences": [3]} for id_ in ids[100:400:100]]
        intent = ok(collection.post("/intents", name="Subject", examples=taught))["id"]
        _wait_for_all(collection)
        ok(server.http.patch(f"{collection.path}/intents/{intent}/examples/{ids[0]}", json={"sentences": [5]}))
        start, asked = time.monotonic(), {"limit": IN_SIGHT, "first": ",".join(ids[:IN_SIGHT])}
        page, made = collection.get("/table", **asked), set[str]()
        while not (made := made | {row["id"] for row in page["rows"] if _is_made(row)}).issuperset(ids[:IN_SIGHT]):
            page = collection.get("/table", since=page["version"], wait_s=5, **asked)
        sight_s = time.monotonic() - start
        _wait_for_all(collection)
        compare("The rows in sight", sight_s, time.monotonic() - start, "the whole column")


def _sent(collection: Collection, file: Path, wait_s: int) -> str:
    if file.name not in collection.ids:
        form = {"files": {"file": (file.name, file.read_bytes())}, "params": {"wait_s": wait_s}}
        collection.ids[file.name] = ok(collection.http.post(f"{collection.path}/documents", **form))["id"]
    return collection.ids[file.name]


def _is_made(row: dict) -> bool:
    return not any(cell["pending"] for cell in row["cells"])


def _wait_for_all(collection: Collection) -> None:
    while any(column["pending"] for column in collection.get("/table", limit=1, wait_s=20)["columns"]):
        pass


def examples(review: Path, folder: Path) -> Path:
    for column in json.loads((review / "columns.json").read_text()):
        having = [name for name in column["order"] if "quotes" in column["cells"].get(name, {})]
        for name in having[:3] if len(having) >= 7 else ():
            (folder / column["name"]).mkdir(parents=True, exist_ok=True)
            (folder / column["name"] / f"{Path(name).stem}.txt").write_text(
                "\n\n".join(column["cells"][name]["quotes"])
            )
    return folder


if __name__ == "__main__":
    parts = {part.__name__: part for part in (short, table, first, sight)}
    with tempfile.TemporaryDirectory() as temporary:
        for name in sys.argv[3:] or parts:
            parts[name](Path(sys.argv[1]), Path(sys.argv[2], ".venv/bin"), Path(temporary))
