# What a key-frame costs a test build. measure.py builds this against an installed Coppice.
cmake_minimum_required(VERSION 3.25)
project(KeyframeCost LANGUAGES CXX)

find_package(Coppice REQUIRED)
add_property_test(cost_props SOURCES cost_props.cpp)
