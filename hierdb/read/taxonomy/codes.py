"""The tree that a list's codes spell, by rules that hold for any standard.

    a code starts with its parent's           111 in 11;  01.1.1 in 01.1;  IAB1-2 in IAB1
    trailing zeros stand for nothing          11-1010 in 11-1000
    a range holds what starts within it       311 in 31-33;  A00.1 in A00-A09
    a section holds what follows it           01 in A;  A00-A09 in I

Numbers that merely count up, as 1 to 26 do, are whole: 12 is not in 1.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hierdb.read.contents import ROMAN, share

DENSE = 0.6
"""Counted numbers fill more of their span. ISCO's first two levels, which are dense, fill half."""
MOST_RANGES = 2_000
"""Each code is held against every range."""
_MARKS = "._:/-"
_NUMBERED = re.compile(r"(.*?)(\d+)")

Parents = list[int | None]


def parents_of(written: Sequence[str]) -> Parents:
    """The place of each code's parent in the list, or None."""
    codes = [re.sub(r"\s", "", c).replace("\u2013", "-").rstrip(".").upper() for c in written]
    plain = [code.replace(".", "") for code in codes]
    if len(set(plain)) == len(set(codes)) and all(c.isdecimal() and len(c) % 2 == 0 for c in plain):
        codes = plain  # where levels are pairs of digits, dots stand anywhere: 0101.21 is in 01.01
    is_padded = len(set(map(len, codes))) == 1 and all(code[-1:].isdigit() for code in codes)
    if is_padded and _count_up([code for code in codes if code.isdecimal()], padded=True):
        return [None] * len(codes)
    stems = _without_zeros(codes) if is_padded else codes
    holders = list(_holders(stems, by_numbers=not is_padded))
    parents = _in_order(holders) or [own[0] if own else None for own in holders]
    if all(code.isdecimal() for code in codes) and not _are_levels(stems, parents, is_padded):
        parents = [None] * len(codes)
    return _with_sections(codes, parents)


def may_nest(codes: Sequence[str]) -> bool:
    """Whether a good part start with others, and do not merely count up."""
    return share(_holders([code.upper() for code in codes], by_numbers=True)) >= 0.2


def _holders(codes: list[str], *, by_numbers: bool) -> Iterator[list[int]]:
    """For each code, the places of all that could hold it, the narrowest first."""
    places = {code: place for place, code in reversed(list(enumerate(codes)))}
    ranges, counted = _ranges(places), _counted(codes) if by_numbers else set()
    are_numerals = all(ROMAN.fullmatch(code) for code in codes if code.isalpha())
    for code in codes:
        low, high = ranges.get(code, (code, code))
        starts = (code[:size] for size in range(len(low) - (code not in ranges), 0, -1))
        found = [
            start
            for start in starts
            if start in places and high.startswith(start) and (code not in ranges or start != low)
            if not (
                code[len(start)].isdigit()
                and start[-1].isdigit()
                and start.rstrip("0123456789") in counted
            )
            if not (code.isalpha() and are_numerals)
        ]
        found += [
            other
            for other, (first, last) in ranges.items()
            if other != code
            and len(low) >= len(first)
            and first <= low
            and high[: len(last)] <= last
        ]
        # What starts later is narrower, and then what ends sooner.
        found.sort(key=lambda each: ranges.get(each, (each, ""))[1])
        found.sort(key=lambda each: ranges.get(each, (each, ""))[0], reverse=True)
        yield [places[each] for each in found]


def _ranges(codes: dict[str, int]) -> dict[str, tuple[str, str]]:
    """Where most codes have a hyphen, it stands between levels."""
    halves = {code: code.split("-") for code in codes if code.count("-") == 1}
    ranges = {
        code: (first, last)
        for code, (first, last) in halves.items()
        if first
        and len(first) == len(last)
        and first <= last
        and first[0].isalpha() == last[0].isalpha()
        if first[0].isalpha() or 2 * len(halves) <= len(codes) or first not in codes
    }
    is_usual = 2 * len(ranges) >= len(halves) and len(ranges) <= MOST_RANGES
    return ranges if is_usual else {}


def _counted(codes: list[str]) -> set[str]:
    """The beginnings after which numbers count up. On one level, all do or none."""
    numbers, levels = defaultdict(list), defaultdict(list)
    for found in filter(None, map(_NUMBERED.fullmatch, codes)):
        numbers[found[1]].append(found[2])
    for start in (start for start, own in numbers.items() if max(map(len, own)) > 1):
        levels[sum(map(start.count, _MARKS))].append(start)
    counted = (own for own in levels.values() if share(_count_up(numbers[s]) for s in own) > 0.5)
    return {start for own in counted for start in own}


def _count_up(digits: list[str], *, padded: bool = False) -> bool:
    if not digits or (not padded and any(each.startswith("0") and each != "0" for each in digits)):
        return False
    numbers = set(map(int, digits))
    span = max(numbers) - (min(numbers) if padded else 1) + 1
    return len(numbers) >= DENSE * span


def _without_zeros(codes: list[str]) -> list[str]:
    """A level has one digit, but the first of a long code has two, and in some lists all have."""
    digits = [re.sub(f"[{_MARKS}]", "", code) for code in codes]
    least = 2 if len(digits[0]) > 4 else 1
    sizes = [max(least, len(each.rstrip("0"))) for each in digits]
    in_pairs = len(digits[0]) % 2 == 0 and least == 2 and share(size % 2 for size in sizes) < 0.2
    return [each[: size + size % 2 * in_pairs] for each, size in zip(digits, sizes, strict=True)]


def _in_order(holders: list[list[int]]) -> Parents | None:
    """If each branch stands together, a parent is among the rows that are still open."""
    parents: Parents = []
    branch: list[int] = []
    for place, own in enumerate(holders):
        parents.append(parent := next((holder for holder in own if holder in branch), None))
        branch = [*branch[: 0 if parent is None else branch.index(parent) + 1], place]
    missed = sum(
        bool(own) and own[0] != parent for own, parent in zip(holders, parents, strict=True)
    )
    return parents if missed <= 0.05 * sum(map(bool, holders)) else None


def _are_levels(codes: list[str], parents: Parents, is_padded: bool) -> bool:
    """Ids start with others by chance too, but not level by level, nor by as many digits."""
    if is_padded:
        return share(parent is not None for parent in parents) >= 0.5
    if any(code.startswith("0") for code in codes[1:]):
        return True
    shorter = {long: short for short, long in pairwise(sorted(set(map(len, codes))))}
    lengths = [
        (len(code), 0 if parent is None else len(codes[parent]))
        for code, parent in zip(codes, parents, strict=True)
        if len(code) in shorter
    ]
    by_level = share(above == shorter[own] for own, above in lengths)
    return max(by_level, share(above == own - 2 > 0 for own, above in lengths)) >= 0.75


def _with_sections(codes: list[str], parents: Parents) -> Parents:
    """Sections are numbered in another way than the rest, and hold no code by their own."""
    are_lettered = share(code[:1].isalpha() for code in codes) > 0.5
    sections = [
        p for p, code in enumerate(codes) if code.isalpha() or (are_lettered and code.isdigit())
    ]
    stand_apart = (
        sections[:1] == [0]
        and share(b > a + 1 for a, b in pairwise([*sections, len(codes)])) >= 0.5
    )
    if not stand_apart or len(set(sections) & set(parents)) > len(sections) / 2:
        return parents
    section, headings = 0, set(sections)
    for place, parent in enumerate(parents):
        if place in headings:
            section, parents[place] = place, None
        elif parent is None or parent in headings:
            parents[place] = section
    return parents
