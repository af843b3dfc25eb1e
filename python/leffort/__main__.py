"""Runs the command line as `python -m leffort`."""

from leffort.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
