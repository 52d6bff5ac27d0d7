"""Cases as files, for devices that cannot run Python, and the outputs that come back as a backend."""
