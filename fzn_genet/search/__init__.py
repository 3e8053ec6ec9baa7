"""Strategies that drive the two machines."""
