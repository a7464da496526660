# nlohmann_json writes a double and RapidJSON reads it back. Both come from system packages.
cmake_minimum_required(VERSION 3.25)
project(json_doubles CXX)

option(FULL_PRECISION "The fix: parse with RapidJSON's kParseFullPrecisionFlag" ON)

find_package(Coppice REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
enable_testing()

# Both libraries are headers, so they are instrumented with the sources that include them.
add_property_test(price_props SOURCES price_props.cpp writer.cpp reader.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
target_include_directories(price_props SYSTEM PRIVATE "${RAPIDJSON_INCLUDE_DIR}")
if(FULL_PRECISION)
  set_property(SOURCE reader.cpp PROPERTY COMPILE_DEFINITIONS FULL_PRECISION)
endif()
