"""Number types, the random generator, errors and option declarations."""
