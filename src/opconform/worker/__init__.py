"""The child process that holds a backend. It needs only numpy, and runs on Python 3.10."""
