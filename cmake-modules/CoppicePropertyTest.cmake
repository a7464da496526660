# add_property_test(<target> SOURCES <file>... [LIBRARIES <library>...] [<option>...])
#
# Builds a test binary and registers each of its properties with CTest. docs/cmake.md lists the options.
# The libraries may be defined after the call, so their twins are made when the top directory ends.

include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceFlags.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceFrameworks.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceGraph.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceIncludes.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceNdebug.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceOptions.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceRuntime.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceSettings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceTwinDirectory.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceTwins.cmake")

# The helpers that this calls read `target` and the `arg_*` variables from its scope.
function(add_property_test target)
  _coppice_option_names(switches values lists)
  cmake_parse_arguments(PARSE_ARGV 1 arg "${switches}" "${values}" "${lists}")
  _coppice_check_options()
  _coppice_take_framework(framework)
  _coppice_take_environment()
  _coppice_default_options()

  add_executable(${target} ${arg_SOURCES})
  _coppice_instrumentation_flags(compile_flags link_flags)
  target_compile_options(${target} PRIVATE ${compile_flags})
  target_link_options(${target} PRIVATE ${link_flags}
    "LINKER:--dynamic-list=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exported-symbols.txt")
  set_target_properties(${target} PROPERTIES
    COPPICE_COMPILE_FLAGS "${compile_flags}" COPPICE_LINK_FLAGS "${link_flags}")
  if(arg_SANITIZERS)
    target_link_options(${target} PRIVATE LINKER:--undefined=coppice_undefined_hook)
  endif()
  get_target_property(has_libcxx Coppice::engine COPPICE_HAS_LIBCXX)
  set_property(TARGET ${target} PROPERTY COPPICE_ENGINE_HAS_LIBCXX ${has_libcxx})
  _coppice_link_libraries()
  _coppice_embed_settings()
  _coppice_register_tests()

  get_target_property(built_runner Coppice::runner ALIASED_TARGET)
  if(built_runner)
    add_dependencies(${target} ${built_runner})
  endif()

  cmake_language(EVAL CODE "cmake_language(DEFER CALL _coppice_end_directory ${target} \"${framework}\")")
  get_property(scheduled GLOBAL PROPERTY COPPICE_TESTS SET)
  if(NOT scheduled)
    # Deferred twice, to come after the project's own deferred calls.
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL cmake_language DEFER CALL _coppice_finish)
  endif()
  set_property(GLOBAL APPEND PROPERTY COPPICE_TESTS ${target})
endfunction()

function(_coppice_link_libraries)
  foreach(option LIBRARIES NO_INSTRUMENT)
    # Find modules put target_link_libraries' keywords in their lists.
    string(REGEX REPLACE ";debug;([^;]+)" ";$<$<CONFIG:Debug>:\\1>" items ";${arg_${option}}")
    string(REGEX REPLACE ";optimized;([^;]+)" ";$<$<NOT:$<CONFIG:Debug>>:\\1>" items "${items}")
    list(REMOVE_ITEM items "" general)
    set(${option} "${items}")
    set_property(TARGET ${target} PROPERTY COPPICE_${option} "${items}")
  endforeach()

  # The linker keeps the first copy of an inline function, which must be the instrumented one.
  list(REMOVE_ITEM LIBRARIES ${NO_INSTRUMENT})
  set(items ${LIBRARIES} ${NO_INSTRUMENT})
  # Not target_link_libraries, which would forbid one of its two signatures to the user.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${items})
endfunction()

# By now the test has the sources and libraries that were added after the call, and imported ones are still in sight.
function(_coppice_end_directory target framework)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources EXCLUDE REGEX "/coppice-generated/")
  if(NOT sources)
    _coppice_reject("there are no SOURCES." "Name the files that hold the properties.")
  endif()
  _coppice_adopt_frameworks(${target} "${framework}")
  get_property(items TARGET ${target} PROPERTY LINK_LIBRARIES)
  _coppice_remember_imports(${target} "${items}")
  _coppice_remember_include_directories(${target})
  _coppice_scan_if_it_has_modules(${target} ${target})
endfunction()

# Has CTest call _coppice_discover_tests (CoppiceDiscover.cmake) whenever it starts.
function(_coppice_register_tests)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/coppice-generated/${target}")
  file(GENERATE OUTPUT "${stem}/tests-$<CONFIG>.cmake" CONTENT "\
_coppice_discover_tests(${target}
  BINARY [====[$<TARGET_FILE:${target}>]====]
  RUNNER [====[$<TARGET_FILE:Coppice::runner>]====]
  CMAKE [====[${CMAKE_COMMAND}]====]
  JOBS ${arg_JOBS}
  PREFIX [====[${arg_TEST_PREFIX}]====]
  DIRECTORY [====[${arg_WORKING_DIRECTORY}]====]
  VARIABLES [====[${arg_ENVIRONMENT}]====]
  MODIFICATIONS [====[${arg_ENVIRONMENT_MODIFICATION}]====]
  PROPERTIES${other_properties})
")

  _coppice_configurations(configurations)
  file(WRITE "${stem}/tests.cmake" "\
include([====[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CoppiceDiscover.cmake]====])
_coppice_include_configuration(${target} [====[${stem}]====] [====[${CMAKE_COMMAND}]====] \"${configurations}\")
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}/tests.cmake")
endfunction()

# Runs in the top directory, once every target exists.
function(_coppice_finish)
  get_property(tests GLOBAL PROPERTY COPPICE_TESTS)
  set(binaries "")
  foreach(target IN LISTS tests)
    _coppice_check_library_names(${target})
    _coppice_check_runtime(${target})
    _coppice_leave_frameworks_uninstrumented(${target})
    _coppice_agree_on_ndebug(${target})
    _coppice_scan_if_it_has_modules(${target} ${target})
    _coppice_choose_twins(${target} twinned)
    _coppice_record_libraries(${target} "${twinned}")
    _coppice_link_twins(${target} "${twinned}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Coppice::adapter)
    get_property(launcher TARGET ${target} PROPERTY CXX_LINKER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY CXX_LINKER_LAUNCHER
      sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/keep-properties.sh" ${launcher})
    string(APPEND binaries "$<TARGET_FILE:${target}>\n")
  endforeach()

  # `coppice fuzz` finds the build's test binaries here.
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/coppice-tests$<$<BOOL:${multi_config}>:-$<CONFIG>>.txt"
    CONTENT "${binaries}")
endfunction()

# The configurations of this build; empty when it has no build type.
function(_coppice_configurations out)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    set(${out} "${CMAKE_CONFIGURATION_TYPES}" PARENT_SCOPE)
  else()
    set(${out} "${CMAKE_BUILD_TYPE}" PARENT_SCOPE)
  endif()
endfunction()
