"""External solvers: finding them, handing an instance over, and reading their answers."""
