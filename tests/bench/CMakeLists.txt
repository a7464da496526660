# Benchmarks of single parts. The projects in subjects/, real/ and near_empty/ use an installed Coppice, and
# scripts/bench builds them.
foreach(part IN ITEMS coverage mutation shrinking store)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  endif()
endforeach()
