# The test adds origin/, a git repository of Coppice, and quickstart/.
cmake_minimum_required(VERSION 3.25)
project(fetched CXX)
enable_testing()
add_compile_options(-fsanitize=address)
add_link_options(-fsanitize=address)

include(FetchContent)
FetchContent_Declare(Coppice GIT_REPOSITORY "file://${PROJECT_SOURCE_DIR}/origin" GIT_TAG main
  OVERRIDE_FIND_PACKAGE)
FetchContent_MakeAvailable(Coppice)
add_subdirectory(quickstart)

# Only to make the test cheaper: the sources are all compiled, but not optimised, and the standard headers
# are parsed once for each large target.
target_compile_options(coppice_engine PRIVATE -O0)
foreach(target coppice_engine coppice_runner_lib)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <functional> <map> <memory> <optional> <set> <span> <string> <unordered_map> <vector>)
endforeach()
