# A project written against release 1.0, with every argument of add_property_test. Never edit this folder:
# if it stops working, so have users' projects.
cmake_minimum_required(VERSION 3.25)
project(consumer C CXX)
find_package(Coppice 1.0 REQUIRED)
enable_testing()

# The database beside this project must hold no path of the machine that wrote it.
add_compile_options("-ffile-prefix-map=${PROJECT_SOURCE_DIR}=consumer")

add_library(lock lock.c)
target_link_libraries(lock PRIVATE Coppice::keyframe)
add_library(digest digest.c)

add_property_test(stored SOURCES stored.cpp LIBRARIES lock NO_INSTRUMENT digest REQUIRE_TRACES
  BUDGET auto MIN_BUDGET 10ms MAX_BUDGET 1m INPUT_TIMEOUT 30 MEMORY_LIMIT 1G COVERAGE auto)

add_property_test(generators SOURCES generators.cpp KEEP_NDEBUG COVERAGE none JOBS 2 BUDGET 20ms
  EXAMPLES kept WORKING_DIRECTORY work PROPERTIES LABELS quick ENVIRONMENT "GREETING=hello")

add_property_test(harness SOURCES harness.c SEED_CORPUS seeds DICTIONARY words.dict SANITIZERS undefined
  COVERAGE pc-guard BUDGET 0)

add_property_test(module BOOST_TEST SOURCES module.cpp COVERAGE none BUDGET 20ms)

add_test(NAME runner COMMAND Coppice::runner --version)
