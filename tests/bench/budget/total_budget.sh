#!/bin/sh
# Times `ctest` on 20 properties in two binaries, each at BUDGET 1h, under a total budget of 10 seconds.
# Fails when a run takes less than 8 seconds or more than 11, or when a property gets no search.
# Usage: total_budget.sh <prefix of an installed Coppice>
set -eu
prefix=$(cd "${1:?name the prefix of an installed Coppice}" && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Total LANGUAGES CXX)
find_package(Coppice REQUIRED)
enable_testing()
add_property_test(left SOURCES props.cpp BUDGET 1h)
add_property_test(right SOURCES props.cpp BUDGET 1h)
END
echo '#include <coppice/coppice.hpp>' >props.cpp
for digit in 0 1 2 3 4 5 6 7 8 9; do
  echo "COPPICE_PROPERTY(p$digit, (n, coppice::gen::integer(0, 1000))) { COPPICE_CHECK(n >= 0); }" >>props.cpp
done
cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build build >/dev/null

# timed <properties that it selects> <ctest flag>...
timed() {
  expected=$1
  shift
  start=$(date +%s%3N)
  log=$(COPPICE_TOTAL_BUDGET=10s ctest --test-dir build --verbose "$@")
  took=$(($(date +%s%3N) - start))
  searched=$(echo "$log" | grep -c 'Searched for')
  echo "ctest $*: $took ms, $searched of $expected properties searched"
  [ "$took" -ge 8000 ] && [ "$took" -le 11000 ] && [ "$searched" -eq "$expected" ]
}

status=0
timed 20 -j1 || status=1
timed 20 -j2 || status=1
timed 4 -R 'p[37]' || status=1
echo "Two at once:"
timed 10 -R left &
other=$!
timed 2 -R 'right.p[01]' || status=1
wait "$other" || status=1
exit "$status"
