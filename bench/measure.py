"""Runs a command, and prints its seconds from start to exit and its peak memory in MB.

This is a small process of its own because Linux counts the memory of a command's parent into the command's peak.
"""

import resource
import subprocess
import sys
import time

start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)
