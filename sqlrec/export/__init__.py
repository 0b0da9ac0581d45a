"""A model written down, to be built without sqlrec."""
