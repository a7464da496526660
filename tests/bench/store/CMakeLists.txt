# The test binary believes that it comes from this folder, where the benchmark makes its repository.
set(repository "${CMAKE_CURRENT_BINARY_DIR}/repository")
set(source "${CMAKE_CURRENT_SOURCE_DIR}/store_props.cpp")
block()
  set(CMAKE_CURRENT_SOURCE_DIR "${repository}")
  add_property_test(store_props SOURCES "${source}")
endblock()
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)

add_executable(bench_store store_bench.cpp)
coppice_own_target(bench_store)
target_link_libraries(bench_store PRIVATE coppice_corpus coppice_test_support)
target_compile_definitions(bench_store PRIVATE
  REPOSITORY="${repository}" STORE_PROPS="$<TARGET_FILE:store_props>")
add_dependencies(bench_store coppice store_props)
