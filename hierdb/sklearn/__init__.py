"""hierdb as a scikit-learn classifier. It needs the extra: pip install '.[sklearn]'"""

from hierdb.sklearn.classifier import HierDBClassifier

__all__ = ["HierDBClassifier"]
