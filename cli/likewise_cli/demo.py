"""Loading the sample collection into a running server."""

import ssl
from importlib.resources import files
from pathlib import Path
from typing import Any

import httpx

from likewise_common.errors import UnavailableError

NAME = "Sample towns"


def load_sample(url: str, key: str, certificate: Path | None) -> str:
    """Returns the collection's id. One from an earlier run is used again, with the user's work in it."""
    headers = {"Authorization": f"Bearer {key}"}
    verify = _trusting(certificate) if certificate else True
    with httpx.Client(base_url=f"{url}/v1", headers=headers, verify=verify, timeout=60, trust_env=False) as http:
        collection = _find(http) or str(_reply(http.post("/collections", json={"name": NAME}))["id"])
        for file in sorted(files("likewise_samples").joinpath("towns").iterdir(), key=lambda file: file.name):
            body = {"name": file.name.removesuffix(".txt").title(), "text": file.read_text(encoding="utf-8")}
            _reply(http.post(f"/collections/{collection}/documents", json=body))  # the same again changes nothing
    return collection


def _find(http: httpx.Client) -> str | None:
    page = {"next": ""}
    while page.get("next") is not None:
        reply = page = _reply(http.get("/collections", params={"after": page["next"]}))
        for collection in reply["collections"]:
            if collection["name"] == NAME:
                return str(collection["id"])
    return None


def _trusting(certificate: Path) -> ssl.SSLContext:
    """Trusts the server's own certificate, which names its public host and not the address that it listens on."""
    context = ssl.create_default_context(cafile=certificate)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.check_hostname = False
    return context


def _reply(response: httpx.Response) -> Any:
    if response.is_error:
        raise UnavailableError(f"The sample collection could not be loaded. {response.json()['detail']}")
    return response.json()
