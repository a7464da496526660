find_package(ZLIB REQUIRED)  # The top directory sees neither of these.
find_package(Threads REQUIRED)
string(APPEND CMAKE_CXX_FLAGS " -DFROM_DIRECTORY_FLAGS")
set(CMAKE_INCLUDE_CURRENT_DIR ON)

function(add_probe name type)
  add_library(${name} ${type} probe.cpp)
  target_compile_definitions(${name} PRIVATE PROBE=in_${name})
endfunction()

add_probe(objects OBJECT)
add_probe(embedded OBJECT)
add_probe(vendor_base SHARED)
add_probe(vendor SHARED)
target_link_libraries(vendor PUBLIC vendor_base)

add_library(plugin SHARED plugin.cpp)
set_target_properties(plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(plugin PRIVATE Threads::Threads)
target_link_options(plugin PRIVATE LINKER:--no-undefined)

add_library(zipped STATIC zipped.cpp)
target_link_libraries(zipped PRIVATE ZLIB::ZLIB)

file(CONFIGURE OUTPUT configured.hpp CONTENT "#define CONFIGURED 1\n")
file(CONFIGURE OUTPUT precompiled.hpp CONTENT "#define PRECOMPILED 1\n")
add_custom_command(OUTPUT generated.cpp
  COMMAND ${CMAKE_COMMAND} -E copy "${CMAKE_CURRENT_SOURCE_DIR}/probe.cpp" generated.cpp VERBATIM)
add_library(core STATIC core.cpp generated.cpp $<$<BOOL:ON>:conditional.cpp> $<$<BOOL:OFF>:absent.cpp>
  $<TARGET_OBJECTS:embedded>)
set_source_files_properties(generated.cpp PROPERTIES COMPILE_DEFINITIONS PROBE=in_generated_source)
set_target_properties(core PROPERTIES UNITY_BUILD ON CXX_STANDARD 17)
target_precompile_headers(core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/precompiled.hpp")
target_compile_definitions(core PUBLIC FROM_CORE)
target_link_libraries(core PRIVATE plugin objects $<BUILD_INTERFACE:zipped> $<$<PLATFORM_ID:Linux>:in_c>)

add_library(facade INTERFACE)
add_library(graph::facade ALIAS facade)
target_link_libraries(facade INTERFACE core plugin)
