# A post office, with one shared and one static library. The tests commit changes to a copy of it.
cmake_minimum_required(VERSION 3.25)
project(post CXX)
find_package(Coppice REQUIRED)
enable_testing()

add_library(postage SHARED postage.cpp)
add_library(postcode STATIC postcode.cpp)
add_property_test(post_props SOURCES post_props.cpp LIBRARIES postage postcode)
