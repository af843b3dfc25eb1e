"""Fits the selector, which chooses an object's extent from clicks or a box."""
