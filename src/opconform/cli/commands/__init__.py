"""Each module here lists its commands in `COMMANDS`, by name."""
