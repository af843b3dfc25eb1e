"""Fits the default difficulty model: `python -m training.difficulty --help`."""
