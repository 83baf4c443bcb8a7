"""From the ids of `Choices` to the rows that callers get."""

import numpy as np
import pyarrow as pa

from hierdb.blend.index.answers import Choices, of_first_text
from hierdb.score.engine import FILED, STATUSES, Prediction


class Labels:
    def __init__(self, nodes: pa.Table, has_codes: bool) -> None:
        """Row i of `nodes` has the category and the code of id i."""
        self._columns = nodes.select(["category", "code"] if has_codes else ["category"])
        self._paths, self._codes = (nodes[name].chunk(0) for name in ("category", "code"))
        self._named: dict[int, tuple[str, str | None]] = {}

    def path_and_code(self, id: int) -> tuple[str, str | None]:
        if id not in self._named:
            self._named[id] = self._paths[id].as_py(), self._codes[id].as_py()
        return self._named[id]

    def table(self, choices: Choices, has_status: bool) -> pa.Table:
        shown = choices.categories >= 0
        shown[:, 0] = True
        (texts, ranks), chosen = shown.nonzero(), choices.categories[shown]
        rows = self._columns.take(pa.array(chosen, mask=chosen < 0))
        rows = rows.add_column(
            1, "confidence", pa.array(choices.confidences[shown], mask=chosen < 0)
        )
        rows = rows.add_column(0, "rank", pa.array(ranks + 1, pa.int32()))
        if has_status:
            statuses, guesses = choices.statuses[texts], choices.guesses[texts]
            hidden = (guesses < 0) | (statuses == STATUSES.index(FILED))
            sure = choices.guess_confidences[texts].round(6)
            rows = rows.append_column("status", pa.array(STATUSES).take(statuses))
            rows = rows.append_column(
                "best_guess", self._paths.take(pa.array(guesses, mask=hidden))
            )
            rows = rows.append_column("guess_confidence", pa.array(sure, mask=hidden))
        return rows.add_column(0, "id", [np.ascontiguousarray(texts)])

    def predictions(self, choices: Choices, has_status: bool) -> list[Prediction]:
        """Those of the first text, without the time that making a table takes."""
        found = []
        for rank, (id, confidence) in enumerate(
            of_first_text(choices.categories, choices.confidences).items(), 1
        ):
            path, code = self.path_and_code(id)
            found.append(Prediction(path, confidence, rank, code))
        if has_status:
            found = found or [Prediction(None, None, 1)]
            for each in found:
                each.status = STATUSES[choices.statuses[0]]
                each.best_guess = each.guess_confidence = None
                if each.status != FILED and (guess := int(choices.guesses[0])) >= 0:
                    each.best_guess = self.path_and_code(guess)[0]
                    each.guess_confidence = round(float(choices.guess_confidences[0]), 6)
        return found
