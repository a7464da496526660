# A static library with a bug that only a guided search finds. It asks for old CMake policies.
cmake_minimum_required(VERSION 3.10)
project(five CXX)
find_package(Coppice REQUIRED)
enable_testing()

add_library(five STATIC five.cpp)
add_property_test(five_props SOURCES five_props.cpp LIBRARIES five)
