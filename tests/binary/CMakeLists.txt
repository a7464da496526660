# Tests of what reads or patches machine code. The fixtures hold x86-64 assembly.

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  coppice_add_suite(unit_binary SOURCES unavailable_test.cpp LIBRARIES coppice_engine)
  return()
endif()

# Stands for a vendor's library: optimised, stripped, without coverage, and with a read-only GOT.
add_library(binary_subject SHARED fixtures/subject.cpp fixtures/subject_assembly.cpp)
target_compile_features(binary_subject PRIVATE cxx_std_20)
target_compile_options(binary_subject PRIVATE -O2 -fno-builtin)
target_link_options(binary_subject PRIVATE -s LINKER:-z,relro,-z,now)

add_executable(binary_scenarios fixtures/scenarios.cpp)
coppice_own_target(binary_scenarios)
target_compile_options(binary_scenarios PRIVATE -O0)
target_link_libraries(binary_scenarios PRIVATE coppice_engine binary_subject)

# Any test can run a search through the BTS decoder by linking this.
add_library(coppice_stepping_kernel STATIC stepping_kernel.cpp)
coppice_own_target(coppice_stepping_kernel)

coppice_add_suite(unit_binary
  SOURCES blocks_test.cpp breakpoints_test.cpp bts_test.cpp line_map_test.cpp symbolizer_test.cpp
  LIBRARIES coppice_runner_lib coppice_stepping_kernel binary_subject)
add_dependencies(unit_binary binary_scenarios)
target_include_directories(unit_binary PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>")
file(GENERATE OUTPUT "$<CONFIG>/built_files.hpp" CONTENT "#pragma once
inline constexpr const char* subject_path = \"$<TARGET_FILE:binary_subject>\";
inline constexpr const char* subject_directory = \"$<TARGET_FILE_DIR:binary_subject>\";
inline constexpr const char* scenarios_path = \"$<TARGET_FILE:binary_scenarios>\";
inline constexpr const char* engine_path = \"$<TARGET_FILE:coppice_engine>\";
inline constexpr bool engine_is_sanitized = $<BOOL:${COPPICE_SANITIZE_SELF}> != 0;
")

# The hardware test stands alone, so that CTest shows when it is skipped.
set_tests_properties(unit_binary PROPERTIES ENVIRONMENT "BOOST_TEST_RUN_FILTERS=!bts_hardware")
add_test(NAME bts_hardware COMMAND unit_binary --run_test=bts_hardware --log_level=test_suite)
set_tests_properties(bts_hardware PROPERTIES SKIP_REGULAR_EXPRESSION "precondition failed" TIMEOUT 900)
