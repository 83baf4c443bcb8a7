"""The apostrophes that keep a spreadsheet from running a cell of CSV or TSV as a formula.

Text that has apostrophes there already gets one more, so that `unguard` undoes `guard` exactly.
"""

import re

_SIGN = "[=+@＝＋＠－-]"
_SPACES = "\x00-\x09\x0b\x0c\x0e-\x20\xa0\u2000-\u200b\u3000\ufeff"
_NUMBER = r" *[+-][$€£]?[0-9.][0-9.,]*(?:[eE][+-]?[0-9]+| ?[%€])? *"
_LIST_ITEM = r" *[+-] [^;\r\n(|!=]*"  # it can call nothing
_BREAK = r"[;\r\n]"

_FORMULA = re.compile(rf"'*(?:[\t\r\n]|(?!{_NUMBER}\Z)[{_SPACES}]*{_SIGN})")
# Spreadsheets in much of Europe split at semicolons. They miss the quotes around a cell, and so
# start another at each semicolon or line break in it.
_LATER_FORMULA = rf"""(?='*(?!(?:{_NUMBER}|{_LIST_ITEM})(?:{_BREAK}|\Z))[{_SPACES}"]*{_SIGN})"""
_BREAK_BEFORE_FORMULA = re.compile(_BREAK + _LATER_FORMULA)
_GUARDED_BREAK = re.compile(f"{_BREAK}'{_LATER_FORMULA}")

# Quick tests in the syntax that Arrow knows too. They pass more text than the rule changes.
MAY_NEED_GUARD = (
    rf"^(?:[\t\r\n'=@＝＋＠－]|[{_SPACES}]+{_SIGN}|[+-](?:[0-9.]*[^0-9.]|$))"
    rf"""|{_BREAK}[{_SPACES}"']*{_SIGN}"""
)
MAY_HOLD_GUARD = rf"""'(?:[\t\r\n]|[{_SPACES}"]*{_SIGN})"""


def guard(text: str) -> str:
    if ";" in text or "\n" in text or "\r" in text:  # far quicker than the pattern
        text = _BREAK_BEFORE_FORMULA.sub(lambda found: found[0] + "'", text)
    return "'" + text if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    if _FORMULA.match(text):
        text = text.removeprefix("'")
    return _GUARDED_BREAK.sub(lambda found: found[0][0], text)
