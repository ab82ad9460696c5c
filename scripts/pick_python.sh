#!/bin/sh
# Prints the first Python of the given versions that can make a venv, on PATH or under pyenv.
for version in "$@"; do
  # A pyenv shim fails until its version is selected, so its real files are tried too.
  for python in "python$version" python3 "${PYENV_ROOT:-$HOME/.pyenv}"/versions/"$version".*/bin/python3; do
    "$python" -c "import sys, ensurepip
assert '%d.%d' % sys.version_info[:2] == '$version'
print(sys.executable)" 2>/dev/null && exit
  done
done
exit 1
