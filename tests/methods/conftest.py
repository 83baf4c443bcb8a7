import pytest


@pytest.fixture
def converged(monkeypatch):
    """Train SVMs to their optimum, where another solver can check them."""
    monkeypatch.setattr("hierdb.learn.svm.TOLERANCE", 1e-5)
