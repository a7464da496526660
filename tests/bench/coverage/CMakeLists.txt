# What measure.py runs. Neither binary has compiler coverage.

add_property_test(bench_zlib SOURCES "${Coppice_SOURCE_DIR}/examples/prebuilt_zlib/zlib_props.cpp"
  LIBRARIES z COVERAGE breakpoints)
add_property_test(bench_heartbeat SOURCES heartbeat_props.cpp COVERAGE breakpoints SANITIZERS address)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)
