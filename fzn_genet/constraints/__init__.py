"""One file to a kind: its violation, its prices, its propagator and its explanations."""
