# `cmake --build <dir> --target bench_shrinking` runs the problems of tests/shrink on 100 seeds each.
add_executable(measure_shrinking measure.cpp)
coppice_own_target(measure_shrinking)
target_link_libraries(measure_shrinking PRIVATE coppice_engine)

add_custom_target(bench_shrinking
  COMMAND measure_shrinking "$<TARGET_FILE:shrink_challenge>" "${Coppice_SOURCE_DIR}/tests/shrink/challenge.json"
  USES_TERMINAL VERBATIM)
add_dependencies(bench_shrinking shrink_challenge)
