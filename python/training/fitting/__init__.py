"""Costs and levels, fitted on photos that the network never trained on."""
