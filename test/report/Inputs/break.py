"""Usage: break.py NAME LINE [OPTION]...

Verifies a file whose region holds LINE against a stored copy that lacks it, so that the report
points at the division in LINE. NAME and LINE are bytes, in which Python's escapes apply.
"""

import codecs
import os
import subprocess
import sys
from pathlib import Path

name, line = (codecs.escape_decode(os.fsencode(word))[0] for word in sys.argv[1:3])
SOURCE = b"""double f(double a, double b) {
#pragma STDC FENV_ACCESS ON
%s
  return a;
}
"""
Path(os.fsdecode(name)).write_bytes(SOURCE % line)
Path("stored").write_bytes(SOURCE % b"")
command = ["fenv-outline", "--verify-stored", "-o", "stored", *sys.argv[3:], name]
sys.exit(subprocess.run(command, stderr=subprocess.STDOUT).returncode != 1)
