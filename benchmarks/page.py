"""How smoothly the page handles a long document and a large table, against small ones in the same run.

python -m benchmarks.page DATA, where DATA holds subsume/. It needs chromium on PATH.
"""

import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import read_lines
from harness.browser import CHROMIUM_FLAGS, visit
from harness.support import KEY, Collection, client, ok, server_process

DOCUMENT_SENTENCES = (200, 5000)
PARAGRAPH_SENTENCES = 6
TABLE_ROWS = (30, 1000)
TABLE_COLUMNS = 10

# Each is a statement that takes step `n`.
_IN_A_DOCUMENT = {
    "Scroll by 120 pixels": "scrollTo(0, (n * 120) % (document.body.scrollHeight - innerHeight))",
    "Highlight a sentence": "sentences[n % 12].click()",
}
_IN_A_TABLE = {
    "Scroll by 120 pixels": "grid.scrollTop = (n * 120) % (grid.scrollHeight - grid.clientHeight)",
    "Move down a cell": """grid.querySelector(".cell[tabindex='0']").dispatchEvent(
      new KeyboardEvent("keydown", { key: n % 48 < 24 ? "ArrowDown" : "ArrowUp", bubbles: true }))""",
    "Sort": "order.selectedIndex = (n + 1) % 4; order.dispatchEvent(new Event('change'))",
    "Type in the search": "search.value = 'population'.slice(0, n % 8); search.dispatchEvent(new Event('input'))",
}
# Each step waits for the frame that shows it.
_STEPS = """async (count) => {
  const sentences = document.querySelectorAll(".sentence");
  const [grid, order, search] = [".grid", "[aria-label=Order]", "[type=search]"].map((s) => document.querySelector(s));
  for (let n = 0; n < count; n++) {
    STEP;
    await new Promise(requestAnimationFrame);
  }
}"""
_REPEATS = 96


def used_ms(page: Page, work: Callable[[], object]) -> float:
    """Of the page's main thread, as processor time, which other work on the machine does not stretch."""
    chromium = page.context.new_cdp_session(page)
    chromium.send("Performance.enable", {"timeDomain": "threadTicks"})

    def so_far() -> float:
        metrics = chromium.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    start = so_far()
    work()
    used = so_far() - start
    chromium.detach()
    return used


def per_frame(page: Page, steps: dict[str, str]) -> dict[str, float]:
    return {
        name: used_ms(page, partial(page.evaluate, _STEPS.replace("STEP", step), _REPEATS)) / _REPEATS
        for name, step in steps.items()
    }


def paragraphs(sentences: list[str]) -> list[str]:
    starts = range(0, len(sentences), PARAGRAPH_SENTENCES)
    return [" ".join(sentences[start : start + PARAGRAPH_SENTENCES]) for start in starts]


def in_a_document(page: Page, collection: Collection, sentences: list[str], size: int) -> dict[str, float]:
    visit(page, collection, "show", document=collection.add(str(size), text="\n\n".join(paragraphs(sentences[:size]))))
    page.locator(f"h1:text-is('{size}')").wait_for()
    return per_frame(page, _IN_A_DOCUMENT)


def in_a_table(page: Page, collection: Collection, sentences: list[str], size: int) -> dict[str, float]:
    """Its documents are a paragraph each, since the page sees only their quotes."""
    ids = [collection.add(f"Paragraph {n}", text=text) for n, text in enumerate(paragraphs(sentences)[:size])]
    for n in range(TABLE_COLUMNS):
        ok(collection.post("/intents", examples=[{"document": ids[n], "sentences": [0]}]))
    visit(page, collection, "rest")
    page.get_by_text(f"{size:,} documents, {TABLE_COLUMNS} columns.", exact=True).wait_for()
    return per_frame(page, _IN_A_TABLE)


def main(data: Path) -> None:
    sentences = [text for line in read_lines(data / "subsume/documents.jsonl") for text in line["sentences"]]
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(folder, LIKEWISE_API_KEY=KEY) as (_, url),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(1_800_000)
        page.add_init_script(f"sessionStorage.setItem('likewise-key', '{KEY}')")
        for unit, measure, sizes in (
            ("sentences", in_a_document, DOCUMENT_SENTENCES),
            ("rows", in_a_table, TABLE_ROWS),
        ):
            small, large = (measure(page, Collection(client(url)), sentences, size) for size in sizes)
            print(f"{f'ms of a frame, by {unit}':30}{sizes[0]:>8}{sizes[1]:>8}{'ratio':>8}", flush=True)
            for name in small:
                print(f"{name:30}{small[name]:8.1f}{large[name]:8.1f}{large[name] / small[name]:8.2f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
