"""Runs a command, and ends its standard error with its seconds and peak megabytes.

A child inherits its parent's peak memory, so the parent must be as small as this one.
"""

import resource
import subprocess
import sys
import time

start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
megabytes = peak >> (20 if sys.platform == "darwin" else 10)
print(f"\n{time.perf_counter() - start} {megabytes}", file=sys.stderr)
sys.exit(status)
