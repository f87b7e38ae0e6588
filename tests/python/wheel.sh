#!/usr/bin/env bash
# Builds the last commit's sdist, and from that its wheel, and tests it outside the checkout.
set -euo pipefail
checkout=$(git rev-parse --show-toplevel)
python=$checkout/build-python/bin/python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "$checkout" origin
"$python" -m build --outdir dist origin >log 2>&1 || { cat log && exit 1; }
rm -rf origin

# The wheel must name all that it needs, so it is first tried with nothing else.
"$python" -m venv fresh
fresh/bin/pip install --quiet --no-compile dist/*.whl
export POCL_CACHE_DIR=$checkout/build/tests/scratch/pocl XDG_CONFIG_HOME=$work/config
export TILEWRIGHT_CACHE_DIR=$work/cache PYTHONDONTWRITEBYTECODE=1
fresh/bin/python "$checkout/examples/with_pyopencl.py"

# Then it borrows pytest and what the examples need.
packages='import sysconfig; print(sysconfig.get_path("purelib"))'
"$python" -c "$packages" >"$(fresh/bin/python -c "$packages")/borrowed.pth"
fresh/bin/python -m pytest -p no:cacheprovider -rP "$checkout/tests/python/installed_test.py"
