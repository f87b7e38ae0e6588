#!/usr/bin/env bash
# usage: check.sh LIBRARY [--update], from the source root. The library needs debug information.
set -euo pipefail
library=$1
baseline=tests/abi/tilewright.abi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# describe LIBRARY [BASELINE]
describe() {
  abidw --headers-dir include --headers-dir tests/abi/include --drop-private-types \
    --exported-interfaces-only --no-corpus-path --no-comp-dir-path --no-architecture \
    --no-elf-needed --no-parameter-names --type-id-style hash "$1" |
    python3 tests/abi/promised.py "${@:2}"
}

# is_compatible LIBRARY BASELINE
is_compatible() {
  describe "$@" >"$work/new.abi" && abidiff --no-default-suppression --no-added-syms "$2" "$work/new.abi"
}

build_miniature() { cc -g -shared -fPIC "-D$1" tests/abi/miniature.c -o "$work/miniature.so"; }

# Each change to a miniature of the API must get the right verdict, or the check means nothing.
expect() {
  local change verdict
  for change in "${@:2}"; do
    build_miniature "$change"
    verdict=breaking
    if is_compatible "$work/miniature.so" "$work/miniature.abi" >/dev/null; then verdict=harmless; fi
    [[ $verdict == "$1" ]] || { echo "The check takes $change to be $verdict." && exit 1; }
  done
}

if [[ ${2:-} == --update ]]; then
  describe "$library" >$baseline
  exit
fi

build_miniature UNCHANGED
describe "$work/miniature.so" >"$work/miniature.abi"
expect harmless UNCHANGED OPAQUE_GROWS SIZED_GROWS NEW_FUNCTION NEW_VALUE
expect breaking SIZED_SHIFTS NESTED_GROWS NESTED_RETYPED NESTED_RETYPED_WHILE_SIZED_GROWS \
  VALUE_CHANGES FUNCTION_GOES

is_compatible "$library" $baseline
echo "The library is compatible with $baseline."
