"""A method's parameter: what it means and which values it takes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hierdb.errors import UsageError

Value = bool | int | float | str
Values = Mapping[str, Any]

_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value
    """Its type is the parameter's type."""
    meaning: str
    low: float = 0
    high: float = 1e9
    choices: tuple[str, ...] = ()
    fitted: bool = False
    """True if it shapes what is stored, so that it cannot change for one run."""
    trains: bool = False
    """True if training depends on it although it can change for one run, so `tune` trains anew."""
    trials: tuple[Value, ...] = ()
    """The values that `tune` tries."""

    def parse(self, given: object) -> Value:
        text = str(given).strip().lower()
        if isinstance(self.default, bool):
            if text in _SWITCHES:
                return _SWITCHES[text]
            expected = "true or false"
        elif isinstance(self.default, str):
            if not self.choices:
                return str(given).strip()
            if text in self.choices:
                return text
            expected = f"one of {', '.join(self.choices)}"
        else:
            try:
                number = type(self.default)(text)
            except ValueError:
                number = math.nan
            if self.low <= number <= self.high:
                return number
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            expected = f"{kind} from {self.low:,.10g} to {self.high:,.10g}"
        raise UsageError(f"{self.name} must be {expected}, not {given!r}.")
