"""The EGENET network and its move protocol."""
