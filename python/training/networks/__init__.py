"""The networks, their training loop and their files."""
