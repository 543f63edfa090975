#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Any failure fails the build.
set -euo pipefail
umask 022 # students' code runs as another user, who must be able to read the libraries
cd /autograder/source

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "Fairmark needs Python 3.10 or later. Choose the base image Ubuntu 22.04." >&2
  exit 1
fi
if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-venv libseccomp2
fi

# Gradescope's own runner depends on the system's Python, so nothing is installed there.
python3 -m venv --clear /opt/fairmark
/opt/fairmark/bin/python -m pip install --quiet --no-cache-dir --prefer-binary \
  --constraint constraints.txt --requirement requirements.txt ./fairmark-*.whl

cat >/usr/local/bin/fairmark <<'SCRIPT'
#!/bin/sh
exec bash /autograder/source/closed.sh /opt/fairmark/bin/fairmark "$@"
SCRIPT
chmod 755 /usr/local/bin/fairmark

bash closed.sh /opt/fairmark/bin/python -I -m fairmark.ship.autograder /autograder prove
