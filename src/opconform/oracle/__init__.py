"""The oracle: what a case may give, evaluated from the specs alone."""
