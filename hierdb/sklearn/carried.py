"""A model that travels with its estimator."""

from typing import Any

from hierdb.api.model import Model
from hierdb.store.temporary import private_folder


class CarriedModel(Model):
    """Its file is temporary and ends with it, so its pickle holds the file's bytes."""

    def __init__(
        self, content: bytes = b"", threads: int | None = None, memory: str | None = None
    ) -> None:
        super().__init__(private_folder(self) / "model.duckdb", threads=threads, memory=memory)
        if content:
            self.file.write_bytes(content)

    def __reduce__(self) -> tuple[Any, ...]:
        return CarriedModel, (self.file.read_bytes(), *vars(self._resources).values())
