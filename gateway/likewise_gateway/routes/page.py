"""The web page's files, which need no key, and the trade of a sign-in code for one."""

import mimetypes
from typing import Annotated

from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from likewise_common.errors import UnauthenticatedError
from likewise_gateway.sign_in import SignInCodes

router = APIRouter(include_in_schema=False)

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser refuses to parse any string as HTML.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # after an upgrade, old modules must not run beside new ones
}

mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse for a module
_files = StaticFiles(packages=[("likewise_gateway", "web")])


@router.api_route("/", methods=["GET", "HEAD"])
async def get_page(request: Request) -> Response:
    return await get_page_file("index.html", request)


@router.get("/web/{path:path}")
async def get_page_file(path: str, request: Request) -> Response:
    response = await _files.get_response(path, request.scope)
    response.headers.update(_HEADERS)
    return response


@router.post("/sign-in")
async def sign_in(request: Request, likewise_code: Annotated[str, Header()] = "") -> Response:
    """The code comes in a header, which another site cannot send, and so that no body is read without a key."""
    codes: SignInCodes | None = getattr(request.app.state, "sign_in_codes", None)
    key = codes.redeem(likewise_code) if codes else None
    if key is None:
        raise UnauthenticatedError("This link has been used or has expired. Get a new one, or paste an API key.")
    return JSONResponse({"key": key}, headers={"Cache-Control": "no-store"})
