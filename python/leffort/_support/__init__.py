"""Plumbing that knows nothing about images."""
