"""The engine under both fronts: it takes cases through a backend and the oracle to results."""
