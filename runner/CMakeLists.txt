# The `coppice` program. All but main() is a library, for the unit tests.

pkg_check_modules(COPPICE_RUNNER_NEEDS REQUIRED IMPORTED_TARGET GLOBAL CLI11 capstone libdw libelf)

coppice_add_library(coppice_runner_lib EXCLUDE "^main\\.cpp$" HOT "^(binary|coverage)/" "^(source|keyframes)/"
  COLD "^cli/" ".")
target_link_libraries(coppice_runner_lib PUBLIC coppice_corpus PkgConfig::COPPICE_RUNNER_NEEDS)

# Each commands/<name>.cpp defines <name>_command().
file(GLOB commands CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/commands" commands/*.cpp)
list(TRANSFORM commands REPLACE "(.+)[.]cpp" "EACH(\\1_command)")
list(JOIN commands " " commands)
file(CONFIGURE OUTPUT command_list.hpp CONTENT "#define COPPICE_COMMANDS(EACH) ${commands}\n")

add_executable(coppice main.cpp)
target_include_directories(coppice PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
add_executable(Coppice::runner ALIAS coppice)
coppice_own_target(coppice)
set_target_properties(coppice PROPERTIES
  EXPORT_NAME runner RUNTIME_OUTPUT_DIRECTORY "${Coppice_BINARY_DIR}/bin")
target_link_libraries(coppice PRIVATE coppice_runner_lib)
target_link_options(coppice PRIVATE LINKER:--as-needed)
