"""Turns the SQL files into statements, and runs them in order and in blocks."""
