"""A user's model as a source of cases: the model as a whole, each node, and runs of neighbours."""
