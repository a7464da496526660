# Traces and budgets: the arithmetic by itself, then the `coppice` program and `ctest` from outside.

# As in ../runner, the test binary believes that it comes from a link, which each case points at its project.
set(project_link "${CMAKE_CURRENT_BINARY_DIR}/project")
set(source "${CMAKE_CURRENT_SOURCE_DIR}/vault_props.cpp")
block()
  set(CMAKE_CURRENT_SOURCE_DIR "${project_link}")
  set(CMAKE_BINARY_DIR "${project_link}/build")
  add_property_test(vault_props SOURCES "${source}" MIN_BUDGET 10ms MAX_BUDGET 10m WORKING_DIRECTORY "${project_link}")
endblock()
target_compile_options(vault_props PRIVATE -O0)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)

coppice_add_suite(budget SOURCES arithmetic_test.cpp replay_test.cpp traces_test.cpp LIBRARIES coppice_runner_lib)
add_dependencies(budget vault_props)
target_compile_definitions(budget PRIVATE PROJECT_LINK="${project_link}" PROPS="$<TARGET_FILE:vault_props>"
  PROPS_TARGET="vault_props" CTEST="${CMAKE_CTEST_COMMAND}"
  DISCOVERY="${CMAKE_CURRENT_BINARY_DIR}/coppice-generated/vault_props/tests.cmake")
