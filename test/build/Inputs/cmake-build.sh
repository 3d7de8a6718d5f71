#!/usr/bin/env bash
# usage: cmake-build.sh CMAKE BUILD-TREE GENERATOR
# Builds the project in the current folder again and again, and prints what each build compiles.
set -eu
cmake=$1
cp "$(dirname "$0")/cmake/CMakeLists.txt" .
"$cmake" --install "$2" --prefix prefix >/dev/null

configure() {
  "$cmake" --no-warn-unused-cli -S . -B 'the build' "$@" >/dev/null
}

build() {
  "$cmake" --build 'the build' --config Release >log 2>&1 || { cat log >&2 && exit 1; }
  echo "$1: $(sed -n 's/.*Building C object.*\/\(.*\)\.c\.o/\1/p' log | sort | xargs)."
}

configure -G "$3" -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$PWD/prefix"
build fresh
'the build/bin/program'
echo "launched: $(wc -l <'the build/launched')"
echo "kept: $(find 'the build' -path '*.fenv-outline/*' -printf '%f\n' | sort | xargs)."
build unchanged
touch region.c && build source
touch shared.h && build header
# As a package manager does it: a new file with an old time.
cp prefix/lib/fenv-outline/rewriter.so new && touch -d 2001-01-01 new
mv new prefix/lib/fenv-outline/rewriter.so && build upgrade
configure -DKEYWORDS='FORCE;EXPLAIN' && build options
grep -q remark log
