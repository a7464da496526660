# Code with no planted bug, for measuring speed, coverage and memory under an installed Coppice.
cmake_minimum_required(VERSION 3.25)
project(CoppiceWorkloads LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(BENCH_COVERAGE auto CACHE STRING "COVERAGE of every property test")
find_package(Coppice REQUIRED)

function(add_workload name input)
  add_property_test(${name} SOURCES ${name}.cpp entries/${input}_property.cpp COVERAGE ${BENCH_COVERAGE})
endfunction()

add_workload(near_empty pair)
add_workload(many_edges pair)
add_workload(nlohmann_text string)
add_workload(nlohmann_cbor bytes)
add_workload(rapidjson string)
add_workload(fmt string)
