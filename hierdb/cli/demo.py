import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from hierdb.cli.console import say
from hierdb.cli.options import Output

NEXT_STEPS = """
Try next:
  hierdb classify {model} "stainless steel frying pan" --top 3
  hierdb classify {model} "kitchen gadget" --min-confidence 0.7
  hierdb explain {model} "wireless earbuds"
  hierdb sql {model} "SELECT * FROM classify('wireless earbuds', k := 3)"

Teach it names that no example holds:
  hierdb classify {model} Telecaster
  hierdb enrich {model} {concepts}
  hierdb classify {model} Telecaster
  hierdb classify {model} "Galaxy Nexus spec" --method probase

Or in any DuckDB client, with no Python:
  duckdb -readonly {model}
  SELECT * FROM classify('wireless earbuds', k := 3);"""


def demo(
    model: Annotated[Path, Argument(metavar="[MODEL]", help="Where to write it.")] = Path(
        "demo.duckdb"
    ),
    *,
    out: Output,
) -> None:
    """Build a small shop model and classify a few texts with it.

    Example: hierdb demo
    """
    from hierdb.demo import CONCEPTS, TEXTS, demo_model

    out.protect(model)
    with demo_model(model) as opened:
        say(f"{model} holds a small shop taxonomy, with model-labelled examples.")
        out.write(opened.classify_many(TEXTS))
    say(NEXT_STEPS.format(model=shlex.quote(str(model)), concepts=shlex.quote(str(CONCEPTS))))
