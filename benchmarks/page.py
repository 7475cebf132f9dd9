"""How smoothly the page scrolls and highlights a long document, against a short one in the same run.

python -m benchmarks.page DATA, where DATA holds subsume/. It needs chromium on PATH.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import read_lines
from harness.browser import CHROMIUM_FLAGS, visit
from harness.support import KEY, Collection, client, server_process

SIZES = (200, 5000)
PARAGRAPH_SENTENCES = 6

# Each step waits for the frame that shows it. Twelve sentences that are on the screen are turned on and off.
_STEPS = """async ([step, count]) => {
  const sentences = document.querySelectorAll(".sentence");
  for (let n = 0; n < count; n++) {
    if (step === "highlight") sentences[n % 12].click();
    else scrollTo(0, (n * 120) % (document.body.scrollHeight - innerHeight));
    await new Promise(requestAnimationFrame);
  }
}"""


def measure(page: Page, collection: Collection, name: str) -> dict[str, float]:
    """Milliseconds of the page's main thread, as processor time, which other work on the machine does not stretch."""
    chromium = page.context.new_cdp_session(page)
    chromium.send("Performance.enable", {"timeDomain": "threadTicks"})

    def used_ms() -> float:
        metrics = chromium.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    visit(page, collection, "show", document=collection.ids[name])
    page.locator(f"h1:text-is('{name}')").wait_for()
    figures = {}
    for step, count in (("highlight", 48), ("scroll", 120)):
        start = used_ms()
        page.evaluate(_STEPS, [step, count])
        figures[step] = (used_ms() - start) / count
    chromium.detach()
    return figures


def main(data: Path) -> None:
    sentences = [text for line in read_lines(data / "subsume/documents.jsonl") for text in line["sentences"]]
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(folder, LIKEWISE_API_KEY=KEY) as (_, url),
        sync_playwright() as playwright,
    ):
        collection = Collection(client(url))
        for size in SIZES:
            starts = range(0, size, PARAGRAPH_SENTENCES)
            text = "\n\n".join(" ".join(sentences[:size][start : start + PARAGRAPH_SENTENCES]) for start in starts)
            collection.add(str(size), text=text)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(300_000)
        page.add_init_script(f"sessionStorage.setItem('likewise-key', '{KEY}')")
        short, long = (measure(page, collection, str(size)) for size in SIZES)
    print(f"{'ms of the main thread':30}{SIZES[0]:>8}{SIZES[1]:>8}{'ratio':>8}")
    for name in short:
        print(f"{name:30}{short[name]:8.1f}{long[name]:8.1f}{long[name] / short[name]:8.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
