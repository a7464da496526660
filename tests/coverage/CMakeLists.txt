# Coverage of prebuilt libraries, through the runner and the real search.

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  return()
endif()

# Both libraries are imported from where they are built, so that they get no twin. They are the same code
# under two names, and neither has its local symbols.
set(subject "${Coppice_SOURCE_DIR}/tests/binary/fixtures/subject.cpp")
foreach(type SHARED STATIC)
  string(TOLOWER ${type}_vendor name)
  add_library(${name} ${type} "${subject}")
  target_compile_options(${name} PRIVATE -O2 -fno-builtin)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
    LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>"
    ARCHIVE_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")
  add_custom_command(TARGET ${name} POST_BUILD COMMAND "${CMAKE_STRIP}" --strip-unneeded "$<TARGET_FILE:${name}>")
  add_library(prebuilt_${name} ${type} IMPORTED GLOBAL)
  set_target_properties(prebuilt_${name} PROPERTIES
    IMPORTED_LOCATION "${CMAKE_CURRENT_BINARY_DIR}/lib${name}${CMAKE_${type}_LIBRARY_SUFFIX}")
  add_dependencies(prebuilt_${name} ${name})
endforeach()
foreach(function lock switch throw catch spin compare read)
  target_compile_definitions(static_vendor PRIVATE subject_${function}=static_${function})
endforeach()

add_property_test(prebuilt_props SOURCES prebuilt_props.cpp
  LIBRARIES prebuilt_shared_vendor prebuilt_static_vendor z pthread)
target_compile_options(prebuilt_props PRIVATE -O0)
# Most of its properties are false on purpose, so they are not tests themselves.
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)

coppice_add_suite(coverage SOURCES coverage_test.cpp
  LIBRARIES coppice_runner_lib coppice_stepping_kernel shared_vendor)
add_dependencies(coverage prebuilt_props)
set_source_files_properties(coverage_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "PREBUILT_PROPS=\"$<TARGET_FILE:prebuilt_props>\";SHARED_VENDOR=\"$<TARGET_FILE:shared_vendor>\";STATIC_VENDOR=\"$<TARGET_FILE:static_vendor>\"")
