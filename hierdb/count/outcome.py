"""What a change did, and how much has changed since the methods last learned."""

from dataclasses import astuple, dataclass, replace

from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_settings, write_settings


@dataclass(frozen=True)
class Outcome:
    added_documents: int
    removed_documents: int
    reweighted_documents: int
    set_aside: int
    released: int
    """Documents that were set aside, and have now been filed or deleted."""
    new_categories: int
    removed_categories: int
    moved_categories: int
    edited_categories: int
    sample_texts: int
    """Texts that entered or left the calibration sample, or have another label there."""

    @property
    def changes_counts(self) -> bool:
        return bool(replace(self, sample_texts=0))

    def __bool__(self) -> bool:
        return any(astuple(self))

    def __str__(self) -> str:
        parts = {
            "Documents": {
                "added": self.added_documents,
                "taken out": self.removed_documents,
                "with a greater weight": self.reweighted_documents,
                "no longer set aside": self.released,
            },
            "Categories": {
                "new": self.new_categories,
                "removed": self.removed_categories,
                "moved or renamed": self.moved_categories,
                "with a changed listing": self.edited_categories,
            },
            "Texts of the calibration sample": {"changed": self.sample_texts},
        }
        return " ".join(
            f"{title}: {', '.join(f'{n:,} {what}' for what, n in counts.items() if n)}."
            for title, counts in parts.items()
            if any(counts.values())
        )


def record_outcome(connection: Connection) -> Outcome:
    """The outcome of a settled change, which is added to the changes since the last fit."""
    (row,) = scripts.records(scripts.run(connection, "count/outcome"))
    outcome = Outcome(**row)
    changes = int(read_settings(connection)["changes_since_fit"])
    changes += outcome.added_documents + outcome.removed_documents + outcome.reweighted_documents
    changes += scripts.scalar(connection, "SELECT count(*) FROM work_changed_categories")
    write_settings(connection, changes_since_fit=changes)
    return outcome
