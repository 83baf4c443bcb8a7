"""What every request must pass before it reaches an endpoint."""

import asyncio
import time
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.routing import get_route_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hierdb.server import limits
from hierdb.server.problems import problem

PAGES = ("", "/", "/docs")
UPLOADS = ("/classify_file", "/preview_file")

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
# Swagger UI starts from an inline script.
_DOCS_POLICY = _POLICY + "; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"


class Guard:
    def __init__(self, app: ASGIApp, host_names: Iterable[str]) -> None:
        self._app = app
        self._host_names = {"localhost", *map(str.lower, host_names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, path = Headers(scope=scope), get_route_path(scope)
        # Some ASGI servers leave the prefix out, and the static files are not found without it.
        scope = {**scope, "path": scope.get("root_path", "") + path}
        limit = limits.MAX_FILE_BYTES if path in UPLOADS else limits.MAX_JSON_BYTES
        send = _with_policy(send, _DOCS_POLICY if path == "/docs" else _POLICY)
        try:
            self._check_host(headers.get("host", "localhost"))
            if not (scope["method"] == "GET" and path in PAGES):
                _check_site(headers)
            if headers.get("content-encoding", "identity").lower() != "identity":
                raise HTTPException(415, "Send the body as it is, with no Content-Encoding.")
            if headers.get("content-type", "").startswith("multipart/"):
                raise HTTPException(415, "Send no form, but the body itself: curl --data-binary.")
            _check_size(int(headers.get("content-length", 0)), limit)
        except HTTPException as error:
            return await problem(error.status_code, error.detail)(scope, receive, send)
        return await self._app(scope, _counting(_timed(receive), limit), send)

    def _check_host(self, host: str) -> None:
        """A web site can point a name of its own at this machine, but not an IP address."""
        name = host
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name not in self._host_names and "*" not in self._host_names:
                ip_address(name)
        except ValueError:
            raise HTTPException(
                403, f"This server does not answer to {name[:100]!r}; see --allow-host."
            ) from None


def _check_site(headers: Headers) -> None:
    """Browsers say where a request comes from. Other clients say nothing, and pass."""
    if site := headers.get("sec-fetch-site"):
        is_own = site in ("same-origin", "none")
    else:
        origin = headers.get("origin")
        is_own = origin is None or origin.partition("://")[2] == headers.get("host")
    if not is_own:
        raise HTTPException(403, "Pages of other sites may not call this server.")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, f"The request is over the limit of {limit // limits.MB} MB.")


def _counting(receive: Receive, limit: int) -> Receive:
    """A chunked body declares no length, so it is measured as it comes."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        _check_size(size, limit)
        return message

    return counted


def _timed(receive: Receive) -> Receive:
    """Waiting for a body uses up time and its bytes earn some back, so a trickle runs out too."""
    seconds: float | None = limits.MAX_STALL_SECONDS

    async def timed() -> Message:
        nonlocal seconds
        if seconds is None:  # the body is complete
            return await receive()
        start = time.monotonic()
        try:
            message = await asyncio.wait_for(receive(), seconds)
        except TimeoutError:
            reason = "The body stalled, or came too slowly. Send it again."
            raise HTTPException(408, reason, {"connection": "close"}) from None
        earned = len(message.get("body", b"")) / limits.MIN_BYTES_A_SECOND
        left = min(limits.MAX_STALL_SECONDS, seconds - (time.monotonic() - start) + earned)
        seconds = left if message.get("more_body") else None
        return message

    return timed


def _with_policy(send: Send, policy: str) -> Send:
    async def marked(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers["content-security-policy"] = policy
            headers["x-content-type-options"] = "nosniff"
            headers["cache-control"] = "no-cache"
        await send(message)

    return marked
