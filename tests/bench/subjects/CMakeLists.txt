# The planted-bug subjects under an installed Coppice. Each set is a folder that holds
#
#   <subject>.hpp              the code under test, its domain, and holds(input, planted)
#   properties/<subject>.cpp   the Coppice property, written from the domain alone
#   peers/libfuzzer.cpp        the byte decoders, which AFL++ uses too
#   peers/rapidcheck.cpp       RapidCheck's generators
#   witnesses.cpp              a failing input for each subject; it gives the bugs away
cmake_minimum_required(VERSION 3.25)
project(CoppiceSubjects LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(BENCH_COVERAGE auto CACHE STRING "COVERAGE of every property test")
find_package(Coppice REQUIRED)
enable_testing()
include_directories(support)

file(GLOB properties CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" */properties/*.cpp)
foreach(property IN LISTS properties)
  cmake_path(GET property STEM subject)
  string(REGEX REPLACE "/.*" "" set_name "${property}")
  set(target ${set_name}_${subject})

  add_property_test(${target} SOURCES ${property} COVERAGE ${BENCH_COVERAGE})
  add_property_test(${target}_harness SOURCES ${set_name}/peers/libfuzzer.cpp COVERAGE ${BENCH_COVERAGE})
  target_compile_definitions(${target}_harness PRIVATE SUBJECT_${subject})
endforeach()

file(GLOB witnesses CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" */witnesses.cpp)
foreach(source IN LISTS witnesses)
  cmake_path(GET source PARENT_PATH set_name)
  add_executable(${set_name}_witnesses ${source})
  add_test(NAME ${set_name}_witnesses COMMAND ${set_name}_witnesses)
endforeach()
