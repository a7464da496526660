# Campaigns, shards and libFuzzer harnesses, through the `coppice` program.

# Each case points this link at a scratch project.
set(project_link "${CMAKE_CURRENT_BINARY_DIR}/project")
add_subdirectory(fixtures)

coppice_add_suite(scale SOURCES harness_test.cpp campaign_test.cpp LIBRARIES coppice_runner_lib)
add_dependencies(scale campaign_props frame_harness sealed_harness vault_harness)
target_compile_definitions(scale PRIVATE PROJECT_LINK="${project_link}" CLANG="${COPPICE_CLANGXX}"
  BINARIES="$<TARGET_FILE_DIR:campaign_props>"
  PROPS="$<TARGET_FILE:campaign_props>" PROPS_TARGET="campaign_props")
