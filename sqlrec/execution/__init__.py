"""Runs a fit's steps, and answers for many users, in blocks that fit the engine."""
