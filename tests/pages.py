"""The examples in the pages of docs/."""

import re

from tests.programs import DOCS


def examples(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert found, f"{page} has no {language} example"
    return found
