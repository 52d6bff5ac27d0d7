"""The kinds of near miss. Each is a function from a traced sketch to its changes, of which many are not valid."""
