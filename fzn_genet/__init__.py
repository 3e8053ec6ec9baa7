"""Genet: a MiniZinc solver that combines EGENET local search with clause learning."""

__version__ = "0.6.1"
