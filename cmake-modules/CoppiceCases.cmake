# Runs inside CTest, after CoppiceDiscover.cmake, and adds one test for each ordinary case of a test
# framework's module. If the binary lists nothing, that file has added a failing test already.

cmake_policy(VERSION 3.25)

function(_coppice_discover_cases target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BINARY;DIRECTORY" "PROPERTIES")
  execute_process(COMMAND "${arg_BINARY}" --list WORKING_DIRECTORY "${arg_DIRECTORY}" TIMEOUT 120
    INPUT_FILE /dev/null OUTPUT_VARIABLE output ERROR_QUIET)

  # The names of template cases may hold anything, and these three would break a CMake list.
  string(ASCII 1 semicolon)
  string(ASCII 2 opening)
  string(ASCII 3 closing)
  string(REPLACE ";" "${semicolon}" output "${output}")
  string(REPLACE "[" "${opening}" output "${output}")
  string(REPLACE "]" "${closing}" output "${output}")
  string(REGEX MATCHALL "\ncoppice-case: [^\n]*" lines "${output}")
  foreach(line IN LISTS lines)
    string(REPLACE "${semicolon}" ";" line "${line}")
    string(REPLACE "${opening}" "[" line "${line}")
    string(REPLACE "${closing}" "]" line "${line}")
    string(REPLACE "\ncoppice-case: " "" case "${line}")
    _coppice_add_case("${case}")
  endforeach()
endfunction()

function(_coppice_add_case case)
  string(JSON name GET "${case}" name)
  string(JSON selector GET "${case}" selector)
  string(JSON labels GET "${case}" labels)
  string(JSON enabled GET "${case}" enabled)
  set(test "${target}.${name}")
  add_test("${test}" "${arg_BINARY}" "${selector}")
  set_tests_properties("${test}" PROPERTIES WORKING_DIRECTORY "${arg_DIRECTORY}" LABELS "${labels}")
  if(NOT enabled)
    set_tests_properties("${test}" PROPERTIES DISABLED TRUE)
  endif()
  _coppice_set_test_properties("${test}")
endfunction()
