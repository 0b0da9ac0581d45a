"""Measures methods on ratings that they have not seen. Everything here works in scratch tables."""
