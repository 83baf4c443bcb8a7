"""Languages by name and by tag, and which of a vocabulary's names its categories."""

import re
from collections import Counter

# The stemmers' names for languages, and RDF's.
_LANGUAGE_TAGS = dict(
    pair.split("=")
    for pair in re.split(
        r"\s+",
        """arabic=ar armenian=hy basque=eu catalan=ca czech=cs danish=da dutch=nl english=en
        esperanto=eo estonian=et finnish=fi french=fr german=de greek=el hindi=hi hungarian=hu
        indonesian=id irish=ga italian=it lithuanian=lt nepali=ne norwegian=no persian=fa polish=pl
        portuguese=pt romanian=ro russian=ru serbian=sr spanish=es swedish=sv tamil=ta turkish=tr
        yiddish=yi""",
    )
)


def language_named(given: str) -> str:
    """The stemmer's name for a tag such as `fi` or `pt-BR`. Anything else comes in lower case."""
    is_tag = re.fullmatch("[a-z]{2}([-_][a-z]{2})?", name := given.lower())
    names = (each for each, tag in _LANGUAGE_TAGS.items() if is_tag and tag == _base(name))
    return next(names, name)


def ranked_languages(labels: Counter[str], asked: str) -> list[str]:
    """The one asked for comes first if it has most of the `labels`; then the most complete."""
    wanted = _LANGUAGE_TAGS.get(asked.lower(), asked.lower())
    bases = {tag: _base(tag) for tag in labels}
    totals: Counter[str] = Counter()
    for tag, count in labels.items():
        totals[bases[tag]] += count
    is_usable = 2 * totals[wanted] > max(totals.values(), default=0)
    return sorted(
        labels, key=lambda t: (not (is_usable and bases[t] == wanted), -totals[bases[t]], t)
    )


def _base(tag: str) -> str:
    base = re.split("[-_]", tag.lower())[0]
    return "no" if base == "nb" else base
