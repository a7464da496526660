# Test binaries that are meant to fail.

add_property_test(linked_module BOOST_TEST SOURCES module.cpp BUDGET 0)
# Instrumenting all of Boost.Test would only make it slower to compile.
add_property_test(header_only_module BOOST_TEST SOURCES module.cpp BUDGET 0 COVERAGE none)
target_compile_definitions(header_only_module PRIVATE HEADER_ONLY)

foreach(target linked_module header_only_module)
  coppice_own_target(${target})
  target_compile_options(${target} PRIVATE -O0 -g1)
endforeach()

# They leave our own test list for one that the suite runs CTest on.
get_property(includes DIRECTORY PROPERTY TEST_INCLUDE_FILES)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)
list(TRANSFORM includes REPLACE ".+" "include([====[\\0]====])\n")
list(JOIN includes "" includes)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/tests.cmake" "${includes}")
