"""Where cases come from. The catalogue and the sweeps each implement the protocol in `source.py`."""
