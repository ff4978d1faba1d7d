"""For tests that push a kernel to its limits, or wait for its threads."""

import time


def ring(size):
    letters = "".join(f"n({name})" for name in range(1, size + 1))
    return f"{letters}|{letters}"


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
