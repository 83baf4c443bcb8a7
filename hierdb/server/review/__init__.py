"""The page on which a person labels a feed while the model learns. Only this server writes."""

import logging
import secrets
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Unpack

from hierdb.api import options
from hierdb.api.model import Model
from hierdb.api.options import Columns, File
from hierdb.api.targets import file_of, reopened
from hierdb.errors import UsageError
from hierdb.read.layout import Source
from hierdb.server import needing_extra
from hierdb.store.connection import Resources

log = logging.getLogger(__name__)


def review(
    model: File | Model,
    feed: Source,
    *,
    precision: float = 0.95,
    port: int = 0,
    browser: bool = True,
    threads: int | None = None,
    memory: str | None = None,
    **columns: Unpack[Columns],
) -> Model:
    """Serve the review page to this machine until interrupted, and return what has been learned."""
    with needing_extra():
        from hierdb.server import listening
        from hierdb.server.review.app import create_app
        from hierdb.server.review.session import opened

    if not 0 < precision < 1:
        raise UsageError(f"precision must be above 0 and below 1, such as 0.95, not {precision!r}.")
    resources, token = Resources(threads, memory), secrets.token_urlsafe(24)
    with (
        listening.listen("127.0.0.1", port) as listener,
        opened(file_of(model), feed, options.layout(columns), resources) as session,
    ):
        # A browser sends what follows the # to no server, and no other site can read it.
        address = f"{listening.address_of(listener)}/#{token}"
        log.warning("Review at %s (Ctrl+C stops it, and keeps every decision).", address)
        with _in_browser(address) if browser else nullcontext():
            listening.run(create_app(session, token, precision), listener, root_path="")
    return reopened(model, resources)


@contextmanager
def _in_browser(address: str) -> Iterator[None]:
    """By way of a private file, since every user of the machine can read a command line."""
    with tempfile.TemporaryDirectory(prefix="hierdb-") as folder:
        page = Path(folder, "review.html")
        page.write_text(f'<meta http-equiv="refresh" content="0; url={address}">')
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
