"""Reads every sample document, and compares the pages with other projects' extractions.

python -m benchmarks.reading DATA, where DATA holds documents/.
"""

import json
import re
import statistics
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from bs4 import BeautifulSoup

from likewise.v1.ingest_pb2 import Source
from likewise_ingest.isolation import Isolation

# Each Chinese or Japanese character counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")


def words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))


def compare(text: str, expected: Path) -> dict[str, float]:
    wanted = expected.read_text("utf-8")
    if expected.suffix == ".json":
        snippets = json.loads(wanted)
        wrong = [s for s in snippets["with"] if s not in text] + [s for s in snippets["without"] if s in text]
        return {"wrong_snippets": len(wrong)}
    paragraphs = everything = words(wanted)
    if expected.suffix == ".html":
        page = BeautifulSoup(wanted, "lxml")
        paragraphs = words(" ".join(paragraph.text for paragraph in page("p")))
        everything = words(page.get_text(" ")) | words(page.get_text())  # a tag may or may not part two words
    found = words(text)
    return {
        "recall": round((paragraphs & found).total() / paragraphs.total(), 3),
        "precision": round((everything & found).total() / found.total(), 3),
    }


def main(folder: Path) -> None:
    rows = []
    with closing(Isolation()) as isolation:
        for file in sorted(file for kind in ("docx", "html", "md", "pdf") for file in (folder / kind).iterdir()):
            start = time.perf_counter()
            content = isolation.read(Source(name=file.name, file=file.read_bytes()))
            row = {"seconds": round(time.perf_counter() - start, 2), "sentences": len(content.sentences.starts)}
            # A copy in another encoding is held to what its original is.
            for expected in (folder / "expected").glob(re.sub(r"_[^_]+\.derived$", "", file.stem) + ".*"):
                row |= compare(content.text, expected)
            print(json.dumps({"file": file.name, "language": content.language} | row))
            rows.append(row)
    means = {key: round(statistics.mean(row[key] for row in rows if key in row), 3) for key in ("recall", "precision")}
    print(json.dumps({"files": len(rows), **means, "wrong_snippets": sum(r.get("wrong_snippets", 0) for r in rows)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "documents")
