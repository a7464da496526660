# How Coppice's own targets are compiled. Nothing here is installed, and nothing leaves Coppice's
# directory scope.

# As a subproject we inherit the user's global flags. An instrumented engine would measure itself, and
# their dialect and warnings were not chosen for our sources.
block(PROPAGATE CMAKE_CXX_FLAGS CMAKE_EXE_LINKER_FLAGS)
  set(foreign "-f(no-)?sanitize[^ >]*|--coverage|-fprofile-arcs|-ftest-coverage|-fno-exceptions|-fno-rtti")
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

# Sets the language level, warnings and include paths that all of our targets share.
function(coppice_own_target target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_EXTENSIONS OFF INTERPROCEDURAL_OPTIMIZATION OFF)
  target_include_directories(${target} BEFORE PRIVATE
    "${Coppice_SOURCE_DIR}/lib" "${Coppice_SOURCE_DIR}/lib/include" "${Coppice_SOURCE_DIR}")
  target_compile_definitions(${target} PRIVATE COPPICE_VERSION="${Coppice_VERSION}")
  if(COPPICE_WERROR)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Werror)
  endif()
  if(COPPICE_SANITIZE_SELF)
    target_compile_options(${target} PRIVATE -g -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# A static library of every .cpp under the current directory, except those that match EXCLUDE.
# Each directory is one archive member, so a program takes in only the directories that it uses.
function(coppice_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  add_library(${target} STATIC ${sources})
  coppice_own_target(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${COPPICE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH directory)
    string(MAKE_C_IDENTIFIER "${target}_${directory}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
