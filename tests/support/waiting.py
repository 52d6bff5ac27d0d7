"""Waits for what other processes do."""

import subprocess
import time


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def logged(log, what):
    """The process and its parent for each such line that the needle backend wrote."""
    lines = [line.split() for line in log.read_text().splitlines()] if log.exists() else []
    return [(int(line[1]), int(line[2])) for line in lines if line[0] == what and len(line) == 3]
