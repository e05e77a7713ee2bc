"""How tables name a choice: by a letter or by a number."""

import re
from typing import Any


def read_choice(value: Any, first: int = 0) -> int | None:
    """The choice, counted from 0, that `B`, `(b)` or a number counted from `first` names."""
    number = read_number(value)
    if number is not None:
        return number - first
    letter = str(value).strip(" ().").upper()
    return ord(letter) - ord("A") if len(letter) == 1 and "A" <= letter <= "Z" else None


def read_number(value: Any) -> int | None:
    """Spreadsheets and data frames write 3 as 3.0, as 3,0 or as 3E+00."""
    match = re.fullmatch(r"(-?\d{1,30})([.,]0{1,2}|\.0*)?(e\+00?)?", str(value).strip(), re.IGNORECASE)
    return int(match[1]) if match else None
