"""The `fzn-genet` and `genet` commands."""
