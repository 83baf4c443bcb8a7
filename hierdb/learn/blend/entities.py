"""The entity signal of held-out texts.

The stored links were derived from those very texts, so the network would trust them too much. The
texts' entities are therefore linked again, to categories that lack them.
"""

import numpy as np
import pyarrow as pa

from hierdb.score.memory import outside
from hierdb.score.memory.index import Outside
from hierdb.score.memory.strings import Strings
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_parameters

LINKING = {"weighting": str, "alpha": float, "links": int, "temperature": float}


def held_out_entities(connection: Connection, texts: Strings, truths: np.ndarray) -> Outside | None:
    """None if the model has no concept graph."""
    stored = read_parameters(connection).get("probase")
    if stored is None:
        return None
    from hierdb.learn import linking

    rows = {"text_id": np.arange(len(truths)), "category_id": truths, "text": texts.arrow()}
    connection.register("work_held_out", pa.table(rows))
    connection.execute("CREATE OR REPLACE TEMP TABLE work_linkable AS FROM work_blend_categories")
    linking.link_held_out(connection, {name: kind(stored[name]) for name, kind in LINKING.items()})
    connection.unregister("work_held_out")
    return outside.listed(scripts.run(connection, "concepts/held_out_signal").fetchnumpy(), texts)
