"""Cold one-core solves: timed, profiled, and compared with SPOTS or an earlier run."""
