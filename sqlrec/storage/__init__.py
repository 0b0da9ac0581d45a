"""What sqlrec keeps in a schema: the ratings, the live model, and the public views on both."""
