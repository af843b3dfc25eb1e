"""Fits the selector and the tracer, which choose an object's extent and its outline."""
