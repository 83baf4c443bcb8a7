"""The examples of the model that most of the page's tests use."""

MARKUP = "<img src=x onerror=alert(1)>"
DEEP = " > ".join(f"A long name for level {number}" for number in range(11))
EXAMPLES = [
    ("fresh apple", "Food > Apple"),
    ("fresh pear", "Food > Pear"),
    ("rye loaf", "Bakeries > Retail Bakeries"),
    ("dentist", f"{DEEP} > Dentists"),
    ("steel saw", f"Tools > {MARKUP}"),
    ("shipping fee", "(nowhere)"),
    *((f"part{number}", f"Parts > No. {number:03}") for number in range(130)),
]
