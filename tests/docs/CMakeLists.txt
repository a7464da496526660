# The C++ in each page of the manual must compile.

file(GLOB pages CONFIGURE_DEPENDS "${Coppice_SOURCE_DIR}/README.md" "${Coppice_SOURCE_DIR}/docs/*.md")
foreach(page IN LISTS pages)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
  file(STRINGS "${page}" blocks REGEX "^```cpp")
  if(NOT blocks)
    continue()
  endif()
  cmake_path(GET page STEM name)
  add_test(NAME docs.${name} COMMAND "${CMAKE_COMMAND}" "-DPAGE=${page}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
    "-DHEADERS=${Coppice_SOURCE_DIR}/lib/include" "-DSOURCE=${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/compile_page.cmake")
  set_tests_properties(docs.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "has no C\\+\\+ to compile")
endforeach()
