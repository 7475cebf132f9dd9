"""Opening the web page in Chromium."""

# Without these, Chromium calls its maker's hosts.
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def visit(page, collection, view, **parameters):
    query = "&".join(f"{name}={value}" for name, value in parameters.items())
    page.goto(f"{collection.http.base_url}/#/{collection.id}/{view}?{query}")
