# The fixed part of the benchmark's repository. sources.py writes properties.cpp and services.cpp.
cmake_minimum_required(VERSION 3.25)
project(Services LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
find_package(Coppice REQUIRED)
add_library(services services.cpp)
add_property_test(services_props SOURCES properties.cpp LIBRARIES services)
