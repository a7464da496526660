# A library with a bug, and a property that finds it.
cmake_minimum_required(VERSION 3.25)
project(quickstart CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(Coppice REQUIRED)
enable_testing()

add_library(html html.cpp)
add_property_test(html_props SOURCES html_props.cpp LIBRARIES html)
