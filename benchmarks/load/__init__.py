"""Page views over loopback: see `python -m benchmarks.load --help`."""
