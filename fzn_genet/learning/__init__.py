"""Offline learning: tuned settings, objective bounds and priority rules."""
