# What a property test links: the engine, its main() or the adapter to a framework's, and
# the key-frame header for library code.

find_package(Threads REQUIRED)
find_path(COPPICE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(COPPICE_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)

add_library(coppice_keyframe INTERFACE)
target_include_directories(coppice_keyframe INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

# Only a test binary may link the callbacks and the worker. The parser renames a namespace by macro.
coppice_add_library(coppice_engine EXCLUDE "^(main|adapter)/"
  HOT "^coverage/callbacks" "^base/json_parser" "^(base|tree|value|shrink|protocol)/"
      "^(coverage|mutate|search|harness)/" "^(machine|worker)/"
  COLD "^session/")
set_target_properties(coppice_engine PROPERTIES OUTPUT_NAME coppice)
target_compile_features(coppice_engine PUBLIC cxx_std_20)
target_compile_definitions(coppice_engine PRIVATE XXH_INLINE_ALL=)
target_include_directories(coppice_engine SYSTEM PRIVATE
  "${COPPICE_XXHASH_INCLUDE_DIR}" "${COPPICE_JSON_INCLUDE_DIR}")
target_link_libraries(coppice_engine PUBLIC coppice_keyframe Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB main_sources CONFIGURE_DEPENDS main/*.cpp)
add_library(coppice_main STATIC ${main_sources})
coppice_own_target(coppice_main)
target_link_libraries(coppice_main PUBLIC coppice_engine)

# It takes the place of coppice_main where a test framework has the main().
file(GLOB adapter_sources CONFIGURE_DEPENDS adapter/*.cpp main/*_hook.cpp)
add_library(coppice_adapter STATIC ${adapter_sources})
coppice_own_target(coppice_adapter)
target_link_libraries(coppice_adapter PUBLIC coppice_engine)
# --undefined takes main() from an archive that comes earlier on the link line.
target_link_options(coppice_adapter INTERFACE LINKER:--wrap=main LINKER:--undefined=main)

# The hooks are wanted even when only the C++ runtime calls them, and it comes later on the link line.
foreach(target coppice_main coppice_adapter)
  target_link_options(${target} INTERFACE
    LINKER:--undefined=__cxa_allocate_exception LINKER:--undefined=pthread_create)
endforeach()

foreach(target coppice_engine coppice_main coppice_adapter)
  # Or GCC would inline none of the exported functions of position-independent code.
  target_compile_options(${target} PRIVATE ${COPPICE_HOT_LEVEL} -fno-semantic-interposition)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF)
endforeach()

foreach(name keyframe engine main adapter)
  add_library(Coppice::${name} ALIAS coppice_${name})
  set_target_properties(coppice_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
