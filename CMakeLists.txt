cmake_minimum_required(VERSION 3.25)
project(Coppice VERSION 1.1.0 LANGUAGES CXX
  DESCRIPTION "Coverage-guided property tests for C++, run by CMake and CTest")

option(COPPICE_UNITY "Compile Coppice in a few large translation units" ON)
option(COPPICE_WERROR "Compile Coppice with -Wall -Wextra -Werror" OFF)
option(COPPICE_SANITIZE_SELF "Compile Coppice itself with ASan and UBSan" OFF)
option(COPPICE_BENCHMARKS "Build the benchmarks in tests/bench" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake-modules/build/Targets.cmake)
find_package(PkgConfig REQUIRED)

add_subdirectory(lib)
add_subdirectory(corpus)
add_subdirectory(runner)
include(cmake-modules/CoppicePropertyTest.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake-modules/build/Package.cmake)
  option(BUILD_TESTING "Build Coppice's own tests" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
