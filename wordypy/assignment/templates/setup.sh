#!/usr/bin/env bash
# Gradescope runs this once, to build the image. The system's own python3 is left as it is.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
venv=$(dirname "$source")/venv

# Bots run as another user, who must be able to read Python and this package.
umask 022
wrong_base() {
    echo "WordyPy needs Python 3.10 or later. Under Configure Autograder, choose the base image" >&2
    echo "Ubuntu, version 22.04 or later, variant Base." >&2
    exit 1
}
if ! python3 -c "import ensurepip" 2>/dev/null; then
    command -v apt-get >/dev/null || wrong_base
    apt-get update
    apt-get install -y python3 python3-venv
fi
python3 -c "import sys; sys.exit(sys.version_info < (3, 10))" || wrong_base
python3 -m venv "$venv"
"$venv/bin/python" -m pip install --no-cache-dir "$source/{{ wheel }}" {{ extras|map("shell")|join(" ") }}
