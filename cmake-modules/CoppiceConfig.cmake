# The entry point of find_package(Coppice). It names no absolute path, so an installation can move.

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(Coppice_NOT_FOUND_MESSAGE "Coppice needs CMake 3.25 or newer; this is ${CMAKE_VERSION}.")
  set(Coppice_FOUND FALSE)
  return()
endif()

# The tests of a C library are C++, or at least link it. A function cannot enable a language.
if(NOT CMAKE_CXX_COMPILER_LOADED AND NOT CMAKE_CURRENT_FUNCTION)
  enable_language(CXX)
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/CoppiceTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CoppicePropertyTest.cmake")
