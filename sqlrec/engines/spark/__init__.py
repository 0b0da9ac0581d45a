"""Spark, through a SparkSession or a Spark Connect address."""

from sqlrec.engines.spark.engine import SparkEngine

__all__ = ["SparkEngine"]
