"""Run the text work on Spark's executors. PySpark is imported only when a session starts."""

from tippee.nlp.spark.reading import read_on_spark

__all__ = ["read_on_spark"]
