# The project of `scripts/bench aim`, which copies it into a git repository beside a copy of nlohmann_json.
cmake_minimum_required(VERSION 3.25)
project(CoppiceAim LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
find_package(Coppice REQUIRED)

add_library(documents STATIC EXCLUDE_FROM_ALL documents.cpp)
target_include_directories(documents BEFORE PRIVATE include)
add_property_test(document_props SOURCES document_props.cpp LIBRARIES documents)
