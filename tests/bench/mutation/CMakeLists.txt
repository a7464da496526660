# `cmake --build <dir> --target bench_mutation` times one mutation of trees of several sizes.
add_executable(measure_mutation measure.cpp)
coppice_own_target(measure_mutation)
target_link_libraries(measure_mutation PRIVATE coppice_engine)

add_custom_target(bench_mutation COMMAND measure_mutation USES_TERMINAL)
