# Properties that die in every way, run through the `coppice` program.

set(examples "${CMAKE_CURRENT_BINARY_DIR}/regressions")
add_property_test(dying_props SOURCES dying_props.cpp awkward_props.cpp EXAMPLES "${examples}")
add_property_test(explained_props SOURCES explained_props.cpp)
add_property_test(address_props SOURCES sanitized_props.cpp EXAMPLES "${examples}" SANITIZERS address undefined)
add_property_test(undefined_props SOURCES sanitized_props.cpp EXAMPLES "${examples}" SANITIZERS undefined)
find_package(GTest REQUIRED)
add_property_test(googletest_props SOURCES googletest_props.cpp LIBRARIES GTest::gtest EXAMPLES "${examples}")
target_compile_definitions(address_props PRIVATE WITH_ADDRESS_SANITIZER)
foreach(target dying_props explained_props address_props undefined_props googletest_props)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
# These properties are meant to fail, so CTest must not run them itself.
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)

coppice_add_suite(failures
  SOURCES deaths_test.cpp explanation_test.cpp identity_test.cpp honesty_test.cpp sanitizers_test.cpp keeping_test.cpp
  LIBRARIES coppice_corpus)
add_dependencies(failures dying_props explained_props address_props undefined_props googletest_props)
target_compile_definitions(failures PRIVATE
  EXAMPLES_ROOT="${examples}" DYING_PROPS="$<TARGET_FILE:dying_props>"
  ADDRESS_PROPS="$<TARGET_FILE:address_props>" UNDEFINED_PROPS="$<TARGET_FILE:undefined_props>"
  EXPLAINED_PROPS="$<TARGET_FILE:explained_props>" GOOGLETEST_PROPS="$<TARGET_FILE:googletest_props>")

# It waits out INPUT_TIMEOUT twice, asleep, so it stands alone and runs beside the others.
set_tests_properties(failures PROPERTIES ENVIRONMENT "BOOST_TEST_RUN_FILTERS=!default_timeout")
add_test(NAME failures_default_timeout COMMAND failures --run_test=default_timeout)
set_tests_properties(failures_default_timeout PROPERTIES TIMEOUT 900)
