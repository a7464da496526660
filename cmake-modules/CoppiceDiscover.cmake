# Runs inside CTest each time it starts, and adds one test for each property of a test binary.
# An error here would abort the whole run, so every problem becomes a failing test instead.

cmake_policy(VERSION 3.25)

# Tells the runners when this run began, which also sets it apart from any other.
function(_coppice_mark_start)
  get_property(marked GLOBAL PROPERTY COPPICE_CTEST_STARTED SET)
  if(marked)
    return()
  endif()
  set_property(GLOBAL PROPERTY COPPICE_CTEST_STARTED TRUE)
  # For reproducible builds, this variable stands in for the clock.
  set(epoch "$ENV{SOURCE_DATE_EPOCH}")
  unset(ENV{SOURCE_DATE_EPOCH})
  string(TIMESTAMP microseconds "%s%f" UTC)
  set(ENV{COPPICE_CTEST_STARTED} "${microseconds}")
  if(NOT epoch STREQUAL "")
    set(ENV{SOURCE_DATE_EPOCH} "${epoch}")
  endif()
endfunction()
_coppice_mark_start()

# Includes <stem>/tests-<configuration>.cmake for the configuration that CTest was asked for.
function(_coppice_include_configuration target stem cmake configurations)
  list(LENGTH configurations count)
  if(count LESS_EQUAL 1)
    include("${stem}/tests-${configurations}.cmake")
    return()
  endif()
  string(TOUPPER "${CTEST_CONFIGURATION_TYPE}" wanted)
  foreach(configuration IN LISTS configurations)
    string(TOUPPER "${configuration}" offered)
    if(offered STREQUAL wanted)
      include("${stem}/tests-${configuration}.cmake")
      return()
    endif()
  endforeach()
  list(JOIN configurations ", " choices)
  _coppice_add_failing_test("${cmake}" ${target}.NO_CONFIGURATION
    "This build has several configurations. Run ctest -C with one of: ${choices}.")
endfunction()

function(_coppice_discover_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BINARY;RUNNER;CMAKE;DIRECTORY" "PROPERTIES")
  _coppice_list_properties(listing)
  if(NOT listing)
    return()
  endif()
  string(JSON count LENGTH "${listing}")
  if(count EQUAL 0)
    _coppice_add_failing_test("${arg_CMAKE}" ${target}.NO_PROPERTIES
      "${arg_BINARY} has no property. Define one with COPPICE_PROPERTY in its SOURCES.")
    return()
  endif()
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON property GET "${listing}" ${index} name)
    set(test "${target}.${property}")
    add_test("${test}" "${arg_RUNNER}" run "${arg_BINARY}" --property "${property}")
    # The runner bounds each execution, and replay and shrinking lie outside the budget, so no timeout
    # fits. TIMEOUT 0 would still yield to `ctest --timeout`.
    set_tests_properties("${test}" PROPERTIES LABELS property TIMEOUT 9999999
      WORKING_DIRECTORY "${arg_DIRECTORY}")
    _coppice_set_test_properties("${test}")
  endforeach()
endfunction()

# The JSON array of the binary's properties; empty, after adding a failing test, when there is none to be had.
function(_coppice_list_properties out)
  set(${out} "" PARENT_SCOPE)
  if(NOT EXISTS "${arg_BINARY}")
    _coppice_add_failing_test("${arg_CMAKE}" ${target}.NOT_BUILT
      "${arg_BINARY} does not exist. Build the target ${target} first.")
    return()
  endif()
  if(NOT IS_DIRECTORY "${arg_DIRECTORY}")
    execute_process(COMMAND "${arg_CMAKE}" -E make_directory "${arg_DIRECTORY}" ERROR_QUIET)
  endif()
  execute_process(COMMAND "${arg_BINARY}" --list WORKING_DIRECTORY "${arg_DIRECTORY}" TIMEOUT 120
    INPUT_FILE /dev/null RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(status EQUAL 0 AND output MATCHES "coppice-list: ([^\n]*)")
    string(JSON listing ERROR_VARIABLE malformed GET "${CMAKE_MATCH_1}" properties)
    if(NOT malformed)
      set(${out} "${listing}" PARENT_SCOPE)
      return()
    endif()
  endif()
  string(SUBSTRING "${errors}${output}" 0 10000 printed)
  _coppice_add_failing_test("${arg_CMAKE}" ${target}.LIST_FAILED
    "${arg_BINARY} --list gave no list of properties (status: ${status}). It printed:\n${printed}")
endfunction()

# One pair at a time, so that a value may be a list or empty.
function(_coppice_set_test_properties test)
  set(name "")
  foreach(word IN LISTS arg_PROPERTIES)
    if(name STREQUAL "")
      set(name "${word}")
    else()
      set_tests_properties("${test}" PROPERTIES "${name}" "${word}")
      set(name "")
    endif()
  endforeach()
endfunction()

function(_coppice_add_failing_test cmake name reason)
  add_test("${name}" "${cmake}" -E echo "${reason}")
  set_tests_properties("${name}" PROPERTIES LABELS property WILL_FAIL TRUE)
endfunction()
