"""How smoothly the page scrolls and highlights a long document, against a short one in the same run.

python -m benchmarks.page DATA, where DATA holds subsume/. It needs chromium on PATH.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import read_lines
from tests.support import KEY, Collection, client, server_process
from tests.web.browsing import CHROMIUM_FLAGS, visit

SIZES = (200, 5000)
PARAGRAPH_SENTENCES = 6

# Milliseconds from each step to the next frame, which is 16.7 if none is dropped.
_STEPS = """async ([count, step]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const sentences = document.querySelectorAll(".sentence");
  const times = [];
  for (let n = 0; n < count; n++) {
    const sentence = sentences[Math.floor(n * sentences.length / count)];
    if (step === "highlight") sentence.scrollIntoView({ block: "center" }), await frame(), await frame();
    const start = performance.now();
    if (step === "highlight") sentence.click();
    else scrollTo(0, (n * 120) % (document.body.scrollHeight - innerHeight));
    await frame();
    times.push(performance.now() - start);
  }
  return times;
}"""


def measure(page: Page, collection: Collection, name: str) -> dict[str, float]:
    visit(page, collection, "show", document=collection.ids[name])
    page.get_by_role("heading", name=name, exact=True).wait_for()
    figures = {}
    for step, count in (("scroll", 600), ("highlight", 40)):
        times = page.evaluate(_STEPS, [count, step])
        figures[f"{step}, median"] = statistics.median(times)
        figures[f"{step}, 95th percentile"] = statistics.quantiles(times, n=20)[-1]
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
        collection.wait()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.add_init_script(f"sessionStorage.setItem('likewise-key', '{KEY}')")
        short, long = (measure(page, collection, str(size)) for size in SIZES)
    print(f"{'ms to the next frame':30}{SIZES[0]:>8}{SIZES[1]:>8}{'ratio':>8}")
    for name in short:
        print(f"{name:30}{short[name]:8.1f}{long[name]:8.1f}{long[name] / short[name]:8.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
