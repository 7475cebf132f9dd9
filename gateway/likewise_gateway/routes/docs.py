"""The page that describes the API and tries it out. Its addresses are relative, so it works under a proxy's prefix."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html

FILES = "docs-files"  # the page takes an API key, so it loads no script from another host

router = APIRouter(include_in_schema=False)


@router.get("/docs")
async def get_docs() -> Response:
    return get_swagger_ui_html(
        title="Likewise API",
        openapi_url="docs.json",
        swagger_js_url=f"{FILES}/swagger-ui-bundle.js",
        swagger_css_url=f"{FILES}/swagger-ui.css",
        swagger_favicon_url="web/icon.svg",
        swagger_ui_parameters={"validatorUrl": None},
    )


@router.get("/docs.json")
def get_description(request: Request) -> dict[str, Any]:
    """Not /openapi.json itself, since a client that is generated from a saved copy could not resolve this server."""
    return {**request.app.openapi(), "servers": [{"url": "."}]}
