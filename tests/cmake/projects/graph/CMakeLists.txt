# Every shape of library that a twin must follow. Each library has a function that says whether it is a twin.
cmake_minimum_required(VERSION 3.25)
project(graph CXX)
enable_testing()
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_compile_options(-Wall -Wextra -Werror)
include_directories(.)

add_subdirectory(tests)  # Before the libraries that it names.
add_subdirectory(c)
add_subdirectory(src)
add_compile_definitions(ADDED_LATE)

add_executable(production production.cpp)
target_link_libraries(production PRIVATE graph::facade vendor)
