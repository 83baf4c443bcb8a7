"""The two spellings of a category's path.

People read `Food > Fruit`. A name may itself hold ` > `, so between the stages a path travels as a
*key*: its names joined by a control character that no name can hold.
"""

SEPARATOR = " > "
KEY_SEPARATOR = "\x1f"
NOWHERE = "(nowhere)"
"""The label of a text that belongs in no category. It is learned like one, but never an answer."""


def printed(key: str) -> str:
    return key.replace(KEY_SEPARATOR, SEPARATOR)
