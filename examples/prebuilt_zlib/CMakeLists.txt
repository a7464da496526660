# Tests the system's zlib through its shared object, with no source. This build does not compile the library,
# so Coppice watches it with BTS or breakpoints.
cmake_minimum_required(VERSION 3.25)
project(prebuilt_zlib CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(Coppice REQUIRED)
find_package(ZLIB REQUIRED)
enable_testing()

add_property_test(zlib_props SOURCES zlib_props.cpp LIBRARIES ZLIB::ZLIB)
