"""Where cases come from: the catalogue that the specs generate, and sweeps."""
