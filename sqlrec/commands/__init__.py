"""The commands, as the methods of `Recommender`. Modules with heavy imports load when first needed."""
