# Drives the `coppice` program from outside.

# The test binary is built once, but believes that it comes from this link. Each case points the link at a
# scratch project of its own.
set(project_link "${CMAKE_CURRENT_BINARY_DIR}/project")
set(source "${CMAKE_CURRENT_SOURCE_DIR}/shop_props.cpp")
block()
  set(CMAKE_CURRENT_SOURCE_DIR "${project_link}")
  set(CMAKE_BINARY_DIR "${project_link}/build")
  add_property_test(shop_props SOURCES "${source}" BUDGET 0 WORKING_DIRECTORY "${project_link}")
endblock()
target_compile_options(shop_props PRIVATE -O0)
# Its properties are meant to fail, so CTest must not run them itself.
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)

coppice_add_suite(runner LIBRARIES coppice_corpus
  SOURCES run_test.cpp commands_test.cpp store_test.cpp reach_test.cpp protocol_test.cpp team_test.cpp)
add_dependencies(runner shop_props)
target_compile_definitions(runner PRIVATE
  PROJECT_LINK="${project_link}" PROPS="$<TARGET_FILE:shop_props>" PROPS_TARGET="shop_props")
