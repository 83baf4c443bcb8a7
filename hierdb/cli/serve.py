from typing import Annotated

from typer import Option

from hierdb.cli.console import say
from hierdb.cli.options import Limits, ModelFile
from hierdb.server import needing_extra


def serve(
    model: ModelFile,
    *,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Listen here; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="Listen on this port; 0 takes a free one.")
    ] = 8000,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Answer to this name, besides localhost and IP addresses."),
    ] = None,
    root_path: Annotated[
        str,
        Option(
            metavar="PREFIX",
            help="The path that a proxy cuts off, such as /shop.",
            show_default=False,
        ),
    ] = "",
    limits: Limits,
) -> None:
    """Serve a model over HTTP, with a web page to try it on.

    Example: hierdb serve shop.duckdb --port 8080
    """
    with needing_extra():
        from hierdb.server import listening
        from hierdb.server.app import create_app

    with listening.listen(host, port) as listener:
        app = create_app(model, host_names=[host, *(allow_host or ())], **vars(limits))
        say(f"Serving {model} at {listening.address_of(listener)} (Ctrl+C stops it).")
        listening.run(app, listener, root_path)
