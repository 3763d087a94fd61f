#!/usr/bin/env bash
# Gradescope runs this once, to build the image. The system's own python3 is left as it is.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
venv=$(dirname "$source")/venv

# Bots run as another user, who must be able to read Python and this package.
umask 022
if ! python3 -c "import ensurepip" 2>/dev/null; then
    apt-get update
    apt-get install -y python3 python3-venv
fi
python3 -m venv "$venv"
"$venv/bin/python" -m pip install --no-cache-dir "$source/{{ wheel }}"
