# Helpers, main() and the precompiled header that all suites share.

add_library(coppice_test_support STATIC main.cpp support.cpp)
coppice_own_target(coppice_test_support)
target_include_directories(coppice_test_support PUBLIC "${Coppice_SOURCE_DIR}/tests")
target_link_libraries(coppice_test_support PUBLIC Boost::unit_test_framework)
# Suites spend longer compiling than running.
target_compile_options(coppice_test_support PUBLIC -O0 -UNDEBUG)
target_precompile_headers(coppice_test_support PRIVATE <boost/test/unit_test.hpp>)
set_source_files_properties(support.cpp PROPERTIES COMPILE_DEFINITIONS
  "RUNNER_PATH=\"$<TARGET_FILE:coppice>\";SOURCE_DIR=\"${Coppice_SOURCE_DIR}\";BUILD_DIR=\"${Coppice_BINARY_DIR}\"")
