"""What the page's tests share besides fixtures."""

from pathlib import Path

from playwright.sync_api import expect

from harness.support import KEY, SAMPLES, eventually

expect.set_options(timeout=60_000)

WIDE = {"width": 1280, "height": 900}
PHONE = {"width": 360, "height": 740}
AMPLE_MS = 200_000


def new_window(browser):
    """A page, and a list that gains each script error, dialog and breach of policy, such as a call to another host."""
    faults = []
    context = browser.new_context(viewport=WIDE, reduced_motion="reduce")  # a spinner would keep a core busy
    context.set_default_timeout(60_000)
    context.on("weberror", lambda event: faults.append(event.error.stack))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    return context.new_page(), faults


def sign_in(page, url):
    if page.url != (blank := f"{url}/web/icon.svg"):
        page.goto(blank)
    page.evaluate("key => sessionStorage.setItem('likewise-key', key)", KEY)
    return page


def budget(page, time_budget_ms):
    """A round of feedback has half a second, which on a busy machine ends its search at no fixed point."""

    def send(route):
        body = route.request.post_data_json
        route.continue_(post_data=body if "paql" in body else body | {"time_budget_ms": time_budget_ms})

    page.route("**/summaries", send)


def step(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sentence(page, text):
    return page.get_by_role("checkbox", name=text)


def highlighted(page):
    return page.locator(".sentence[aria-checked=true]")


def pasted(folder, name):
    return (SAMPLES / folder / f"{name}.txt").read_text().splitlines()


def upload(page, files):
    payloads = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    page.locator("input[multiple]").set_input_files(payloads)


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return Path(download.value.path()).read_bytes()


def exported(page, format_):
    button(page, "Export…").click()
    return downloaded(page, f"Export as {format_}").decode("utf-8-sig")


def cell(page, document, column=0):
    row = page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=document))
    return row.locator(".cell").nth(column)


def headings(page):
    return page.get_by_role("columnheader").get_by_role("button")


def pretend(page, cells):
    """Gives all cells of these documents these fields, so that a test of the page does not hang on the ranker.

    It lasts until the page is loaded again. The table's other cells are found, and the user's own stay as they are.
    """
    change = """(cells) => {
        const parse = Response.prototype.json;
        Response.prototype.json = async function () {
            const body = await parse.call(this);
            for (const row of body.rows ?? [])
                for (const cell of row.cells.filter((cell) => cell.presence && !cell.example))
                    Object.assign(cell, cells[row.document] ?? { presence: "found", label: "" });
            return body;
        };
    }"""
    page.evaluate(change, cells)


def settled(page, size):
    """Waits until the table is of this size, and every column is made."""
    expect(page.locator(".progress")).to_have_text(size)


def saved_examples(page, collection):
    """By document name, the sentences that the server holds for the page's intent."""
    # Not "Saving…", which a view that is still loading does not show.
    eventually(lambda: page.evaluate("Object.keys(localStorage).every((name) => !name.includes('unsaved'))"))
    intent = eventually(lambda: page.evaluate("location.hash.match(/intent=(\\w+)/)?.[1]"))
    names = {id_: name for name, id_ in collection.ids.items()}
    return {names[entry["document"]]: entry["sentences"] for entry in collection.get(f"/intents/{intent}")["examples"]}


def wait_for_uploads(page):
    """Until a batch has ended, the page asks before it is left."""
    eventually(lambda: page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))"))
