"""The two spellings of a category's path.

People read `Food > Fruit`. A name may itself hold ` > `, so between the stages a path travels as a
*key*: its names joined by a control character that no name can hold.
"""

SEPARATOR = " > "
KEY_SEPARATOR = "\x1f"


def printed(key: str) -> str:
    return key.replace(KEY_SEPARATOR, SEPARATOR)
