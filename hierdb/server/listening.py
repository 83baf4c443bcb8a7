"""Take a port, and answer on it until told to stop."""

import errno
import os
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from hierdb.errors import HierDBError

SHUTDOWN_SECONDS = 30


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except socket.gaierror, UnicodeError:
        raise HierDBError(f"--host {host!r} is not an address or a known name.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise HierDBError(f"Port {port} is taken. Choose another with --port.") from None
        reason = os.strerror(error.errno or 0)
        raise HierDBError(f"Cannot listen on {host}, port {port}: {reason}.") from None
    # Connections inherit this. Without it, each reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(app: FastAPI, listener: socket.socket, root_path: str) -> None:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # a URL can hold the text being classified
        root_path=f"/{root_path.strip('/')}".rstrip("/"),
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
