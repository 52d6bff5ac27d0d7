"""The one scheduler, which takes a source's cases through backends and the oracle to results."""
