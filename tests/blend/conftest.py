import random

import pytest
import simple_icd_10_cm as icd


@pytest.fixture(scope="session")
def diagnoses():
    """The inclusion terms of ICD-10-CM's first chapters: for each path, a list of its terms."""
    found = {}
    for code in dict.fromkeys(icd.get_all_codes()):
        if code[0] in "ABCDE" and (terms := icd.get_inclusion_term(code)):
            lineage = [*reversed(icd.get_ancestors(code)), code]
            path = " > ".join(icd.get_description(each).replace(">", "") for each in lineage)
            found[path] = terms
    return found


@pytest.fixture(scope="session")
def shuffled_diagnoses(diagnoses):
    rows = [(term, path) for path, terms in diagnoses.items() for term in terms]
    return random.Random(0).sample(rows, len(rows))
