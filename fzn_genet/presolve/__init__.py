"""Passes that simplify a model, and recognisers that find its structure."""
