"""Trains the networks and fits every constant that ships with leffort. Not part of the wheel."""
