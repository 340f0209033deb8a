"""Runs a command, then prints its peak resident memory in bytes: python peak_memory.py COMMAND...

A child's `ru_maxrss` starts at its parent's resident size, so this wrapper imports little.
"""

import resource
import signal
import subprocess
import sys

if __name__ == "__main__":
    child = subprocess.Popen(sys.argv[1:])
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    child.wait()
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * bytes_per_unit)
