"""Workers, time sharing and the shared incumbent."""
