"""Reads files and data frames into checked tables, in a DuckDB of the driver's own."""
