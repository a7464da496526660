# How Coppice's own targets are compiled. Nothing here is installed, and nothing leaves Coppice's
# directory scope.

include("${CMAKE_CURRENT_LIST_DIR}/../CoppiceRuntime.cmake")
get_directory_property(inherited_options COMPILE_OPTIONS)
_coppice_asks_for_libcxx(COPPICE_FOR_LIBCXX "${CMAKE_CURRENT_BINARY_DIR}" ${inherited_options})

# As a subproject we inherit the user's global flags. An instrumented engine would measure itself, and
# their dialect and warnings were not chosen for our sources.
block(PROPAGATE CMAKE_CXX_FLAGS CMAKE_EXE_LINKER_FLAGS)
  set(foreign "-f(no-)?sanitize[^ >]*|--coverage|-fprofile-arcs|-ftest-coverage|-fno-exceptions|-fno-rtti")
  if(COPPICE_FOR_LIBCXX)
    string(APPEND foreign "|-stdlib=libc\\+\\+|-lc\\+\\+(abi)?")
  endif()
  if(NOT PROJECT_IS_TOP_LEVEL)
    string(APPEND foreign "|-Werror[^ >]*")
  endif()
  foreach(variable CMAKE_CXX_FLAGS CMAKE_EXE_LINKER_FLAGS)
    string(REGEX REPLACE "${foreign}" "" ${variable} "${${variable}}")
    foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
      string(TOUPPER "${variable}_${config}" per_config)
      string(REGEX REPLACE "${foreign}" "" flags "${${per_config}}")
      set(${per_config} "${flags}" PARENT_SCOPE)
    endforeach()
  endforeach()
  foreach(property COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(options ${property})
    string(REGEX REPLACE "(-f(no-)?sanitize[^ >;]*)" "" options "${options}")
    list(TRANSFORM options REPLACE "${foreign}" "")
    set_directory_properties(PROPERTIES ${property} "${options}")
  endforeach()
endblock()

# The runner's libraries come from the system, and so it keeps to the system's C++ library. lib/ overrides this.
if(COPPICE_FOR_LIBCXX)
  add_compile_options(-stdlib=libstdc++)
  add_link_options(-stdlib=libstdc++)
endif()

# Hot code runs for each execution, or over a whole binary or corpus, so it is optimised even in a Debug build.
# GCC compiles the rest quicker at -Og than at -O0.
if(COPPICE_SANITIZE_SELF)
  set(COPPICE_HOT_LEVEL -O1)
  set(COPPICE_COLD_LEVEL -O0)
else()
  set(COPPICE_HOT_LEVEL -O2)
  set(COPPICE_COLD_LEVEL -Og)
endif()

# Sets the language level, warnings and include paths that all of our targets share.
function(coppice_own_target target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_EXTENSIONS OFF INTERPROCEDURAL_OPTIMIZATION OFF)
  target_include_directories(${target} BEFORE PRIVATE
    "${Coppice_SOURCE_DIR}/lib" "${Coppice_SOURCE_DIR}/lib/include" "${Coppice_SOURCE_DIR}")
  target_compile_options(${target} PRIVATE -fno-fast-math)
  target_compile_definitions(${target} PRIVATE COPPICE_VERSION="${Coppice_VERSION}")
  if(NOT Coppice_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE -g0) # It would slow the user's build, and each link of a test.
  endif()
  if(COPPICE_WERROR)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Werror)
  endif()
  if(COPPICE_SANITIZE_SELF)
    target_compile_options(${target} PRIVATE -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS
      -fsanitize=address,undefined -fno-sanitize-recover=all)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
      # GCC's runtime lacks the check of function types, and the tests link the engine with both. The second
      # flag keeps qualified names under -g1, by which the engine's frames are told from the user's.
      target_compile_options(${target} PRIVATE -fno-sanitize=function -fdebug-info-for-profiling)
    endif()
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# Writes a source that includes all the others given, and sets `out` to its path.
function(coppice_join_sources out name)
  set(includes "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  set(${out} "${CMAKE_CURRENT_BINARY_DIR}/Unity/${name}.cpp")
  file(CONFIGURE OUTPUT "${${out}}" CONTENT "@includes@" @ONLY)
  return(PROPAGATE ${out})
endfunction()

# coppice_add_library(<target> [EXCLUDE <regex>] [HOT <regex>...] [COLD <regex>...])
#
# A static library of the .cpp files under the current directory. With COPPICE_UNITY, each HOT and then each COLD
# expression takes the files left that match it as one translation unit, since most of a file's time goes on the
# standard library. A unit is one archive member, so a program takes in all of it or none.
function(coppice_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "HOT;COLD")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  add_library(${target} STATIC)
  coppice_own_target(${target})
  if(COPPICE_UNITY)
    foreach(heat HOT COLD)
      foreach(expression IN LISTS arg_${heat})
        set(members ${sources})
        list(FILTER members INCLUDE REGEX "${expression}")
        list(FILTER sources EXCLUDE REGEX "${expression}")
        string(REGEX MATCHALL "[a-z]+" words "${expression}")
        string(JOIN "_" name ${target} ${words})
        coppice_join_sources(unit ${name} ${members})
        set_source_files_properties("${unit}" PROPERTIES COMPILE_OPTIONS ${COPPICE_${heat}_LEVEL})
        target_sources(${target} PRIVATE "${unit}")
      endforeach()
    endforeach()
  endif()
  target_sources(${target} PRIVATE ${sources})
  # The user's CMAKE_UNITY_BUILD must not join what is kept apart.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endfunction()
