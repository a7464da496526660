# What a property test links: the engine, its main(), the way into a framework's, and
# the key-frame header for library code.

find_package(Threads REQUIRED)
find_path(COPPICE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(COPPICE_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)

add_library(coppice_keyframe INTERFACE)
target_include_directories(coppice_keyframe INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

# Only a test binary may link the callbacks and the worker. The parser renames a namespace by macro.
function(coppice_add_engine target)
  coppice_add_library(${target} EXCLUDE "^(main|adapter)/"
    HOT "^coverage/callbacks" "^base/json_parser" "^(base|tree|value|shrink|protocol)/"
        "^(coverage|mutate|search|harness)/" "^(machine|worker)/"
    COLD "^session/" "^grammar/")
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_definitions(${target} PRIVATE XXH_INLINE_ALL=)
  target_include_directories(${target} SYSTEM PRIVATE
    "${COPPICE_XXHASH_INCLUDE_DIR}" "${COPPICE_JSON_INCLUDE_DIR}")
  target_link_libraries(${target} PUBLIC coppice_keyframe Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

coppice_add_engine(coppice_engine)
set_target_properties(coppice_engine PROPERTIES
  OUTPUT_NAME coppice COPPICE_HAS_LIBCXX ${COPPICE_FOR_LIBCXX} EXPORT_PROPERTIES COPPICE_HAS_LIBCXX)
if(COPPICE_FOR_LIBCXX)
  coppice_add_engine(coppice_runners_engine)
else()
  add_library(coppice_runners_engine ALIAS coppice_engine)
endif()

file(GLOB main_sources CONFIGURE_DEPENDS main/*.cpp)
add_library(coppice_main STATIC ${main_sources})
coppice_own_target(coppice_main)
target_link_libraries(coppice_main PUBLIC coppice_engine)

# The hooks stand in for functions that a shared library has too, so nothing else would take them from the archive.
target_link_options(coppice_main INTERFACE
  LINKER:--undefined=coppice_throw_hook LINKER:--undefined=coppice_thread_hook)

# What a test links. It runs before main(), which may be a test framework's or the user's. As a dependency,
# coppice_main comes last on the link line, so its main() is taken only if no other library has one.
file(GLOB adapter_sources CONFIGURE_DEPENDS adapter/*.cpp)
add_library(coppice_adapter STATIC ${adapter_sources})
coppice_own_target(coppice_adapter)
target_link_libraries(coppice_adapter PUBLIC coppice_main)
# --undefined takes main() from an archive that comes earlier on the link line.
target_link_options(coppice_adapter INTERFACE LINKER:--wrap=main LINKER:--undefined=main)

foreach(target coppice_engine coppice_main coppice_adapter)
  # Or GCC would inline none of the exported functions of position-independent code.
  target_compile_options(${target} PRIVATE ${COPPICE_HOT_LEVEL} -fno-semantic-interposition)
  if(COPPICE_FOR_LIBCXX)
    target_compile_options(${target} PRIVATE -stdlib=libc++ "-include${CMAKE_CURRENT_SOURCE_DIR}/base/old_libcxx.hpp")
  endif()
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF)
endforeach()

foreach(name keyframe engine main adapter)
  add_library(Coppice::${name} ALIAS coppice_${name})
  set_target_properties(coppice_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
