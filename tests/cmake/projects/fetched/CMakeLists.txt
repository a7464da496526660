# The test adds origin/, a git repository of Coppice, and quickstart/.
cmake_minimum_required(VERSION 3.25)
project(fetched CXX)
enable_testing()
add_compile_options(-fsanitize=address)
add_link_options(-fsanitize=address)

include(FetchContent)
FetchContent_Declare(Coppice GIT_REPOSITORY "file://${PROJECT_SOURCE_DIR}/origin" GIT_TAG main
  OVERRIDE_FIND_PACKAGE)
block()
  # Only to make the test cheaper: Coppice's sources are all compiled, but not optimised.
  string(APPEND CMAKE_CXX_COMPILE_OBJECT " -O0")
  FetchContent_MakeAvailable(Coppice)
endblock()
add_subdirectory(quickstart)
