from dataclasses import asdict
from typing import Annotated

from typer import Option

import hierdb
from hierdb.cli.console import say
from hierdb.cli.options import Columns, ExampleFiles, Limits, ModelFile, OneMethod, Output


def tune(
    model: ModelFile,
    files: ExampleFiles = None,
    *,
    method: OneMethod = None,
    columns: Columns,
    out: Output,
    limits: Limits,
) -> None:
    """Search a method's parameters on held-out texts, and store the best.

    Without FILE, the texts are folds of the model's own examples.

    Example: hierdb tune shop.duckdb --method bm25
    """
    out.protect(model, *files or ())
    tuning = hierdb.tune(model, files, method=method, **vars(columns), **vars(limits))
    before, after = tuning.before.exact, tuning.after.exact
    out.write(
        [
            trial.parameters
            | {"exact": trial.exact, "gain": trial.exact - before, "best": trial == tuning.after}
            for trial in tuning.trials
        ]
    )
    judged = f"Exact accuracy of {tuning.method} on {tuning.texts:,} held-out rows"
    if stored := " ".join(f"{name}={value}" for name, value in tuning.changed.items()):
        say(f"{judged}: {before:.3f} before, {after:.3f} now. Stored: {stored}")
    else:
        say(f"{judged}: {before:.3f}. No other values are clearly better, so none were stored.")


def audit(
    model: ModelFile,
    *,
    top: Annotated[int, Option(metavar="K", help="List K rows, and K pairs.")] = 20,
    pairs: Annotated[bool, Option("--pairs", help="List the confused pairs alone.")] = False,
    out: Output,
    limits: Limits,
) -> None:
    """List the examples that are most likely mislabelled, and the most confused categories.

    A table shows both. The other formats hold the examples or, with --pairs, the categories.

    Example: hierdb audit shop.duckdb --top 100 --output suspects.csv
    """
    out.protect(model)
    found = asdict(hierdb.audit(model, top, **vars(limits)))
    say(f"Checked {found['checked']:,} documents against models that had not seen them.")
    if pairs or not out.for_people:
        out.write(found["pairs" if pairs else "suspects"])
    elif not found["suspects"]:
        say("None was taken for another category's.")
    else:
        for title, name in (("Likely mislabelled", "suspects"), ("Most confused", "pairs")):
            print(f"\n{title}", flush=True)
            out.write(found[name])
