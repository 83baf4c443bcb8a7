"""Build from, and classify, a Spark DataFrame. It needs the extra `spark`, on every executor."""

from hierdb.spark.building import build
from hierdb.spark.classifying import classify

__all__ = ["build", "classify"]
