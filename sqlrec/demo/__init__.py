"""Generated data for a first try."""
