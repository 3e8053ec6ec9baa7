"""The trail, propagation and clause learning."""
