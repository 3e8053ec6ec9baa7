"""FlatZinc in, solutions out."""
