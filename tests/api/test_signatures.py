import inspect

import hierdb


def test_every_public_signature_can_be_inspected():
    """Editors and mocks do, which evaluates the annotations."""
    public = [getattr(hierdb, name) for name in hierdb.__all__] + list(vars(hierdb.Model).values())
    functions = list(filter(inspect.isfunction, public))
    assert len(functions) > 20
    for function in functions:
        assert inspect.signature(function).return_annotation is not inspect.Signature.empty
