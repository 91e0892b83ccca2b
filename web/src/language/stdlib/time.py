import _native

time = perf_counter = monotonic = _native.seconds
