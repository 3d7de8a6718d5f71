"""Runs a command with DISTCC_HOSTS naming a private distccd on the loopback interface."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

with socket.socket() as probe:
    probe.bind(("127.0.0.1", 0))
    port = probe.getsockname()[1]

# Started by root, the server becomes another user, who cannot enter lit's temporary folder.
log = Path("distccd.log")
with log.open("w") as stream:
    server = subprocess.Popen(["distccd", "--daemon", "--no-detach", "--listen", "127.0.0.1",
                               "--allow", "127.0.0.1", "--port", str(port), "--jobs", "1",
                               "--log-stderr", "--log-level", "info"],
                              stderr=stream, env=dict(os.environ, TMPDIR="/tmp"))
try:
    while "listening on" not in log.read_text() and server.poll() is None:
        time.sleep(0.05)
    environment = dict(os.environ, DISTCC_HOSTS=f"127.0.0.1:{port}", DISTCC_FALLBACK="0",
                       DISTCC_DIR=os.getcwd())
    sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)
finally:
    server.terminate()
    server.wait()
