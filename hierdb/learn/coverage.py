"""Choose the rows that stand for the most others: facility location, solved greedily."""

import heapq

import numpy as np


def best_cover(
    likeness: np.ndarray, weights: np.ndarray, covered: np.ndarray, merits: np.ndarray, count: int
) -> list[int]:
    """The rows that, in turn, most raise the sum of weight * likeness to the nearest chosen row.

    `covered` is each row's likeness to what is labelled already, and its merit scales its gain. A
    gain can only fall, so it is worked out again only when it leads.
    """

    def gain(row: int) -> float:
        return float(np.maximum(likeness[row] - covered, 0) @ weights * merits[row])

    queue = [(-gain(row), row) for row in range(len(likeness))]
    heapq.heapify(queue)
    chosen: list[int] = []
    while queue and len(chosen) < count:
        _, row = heapq.heappop(queue)
        entry = -gain(row), row
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
        else:
            chosen.append(row)
            covered = np.maximum(covered, likeness[row])
    return chosen
