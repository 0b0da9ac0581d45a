"""The questions that a model is asked, as queries."""
