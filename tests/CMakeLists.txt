# Coppice's own tests. Each folder of unit/ is a suite; every other folder brings its own CMakeLists.txt.

find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS unit_test_framework)
add_subdirectory(support)

# Some suites run both compilers, whichever of them builds Coppice.
find_program(COPPICE_GXX NAMES g++ g++-12)
find_program(COPPICE_CLANGXX NAMES clang++ clang++-14)
mark_as_advanced(COPPICE_GXX COPPICE_CLANGXX)

# coppice_add_suite(<name> SOURCES <file>... [LIBRARIES <library>...])
# A Boost.Test program and the CTest test of the same name. tests/support supplies main().
function(coppice_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  coppice_own_target(${name})
  target_link_libraries(${name} PRIVATE coppice_test_support ${arg_LIBRARIES})
  target_precompile_headers(${name} REUSE_FROM coppice_test_support)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # GCC takes the files of a unity build for headers.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" unit/*)
foreach(area IN LISTS areas)
  file(GLOB sources CONFIGURE_DEPENDS "unit/${area}/*.cpp")
  if(sources)
    # A suite waits only for the layer that it tests.
    if(IS_DIRECTORY "${Coppice_SOURCE_DIR}/lib/${area}")
      set(layer coppice_engine)
    elseif(area STREQUAL "corpus")
      set(layer coppice_corpus)
    else()
      set(layer coppice_runner_lib)
    endif()
    coppice_add_suite(unit_${area} SOURCES ${sources} LIBRARIES ${layer})
  endif()
endforeach()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
list(REMOVE_ITEM folders support)
if(NOT COPPICE_BENCHMARKS)
  list(REMOVE_ITEM folders bench)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
