"""Photos, their targets, and the crops made from them."""
