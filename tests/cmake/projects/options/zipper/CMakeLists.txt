# A shared library cannot have a twin when the top directory does not see what it imports.
find_package(ZLIB REQUIRED)
add_library(zipper SHARED zipper.cpp)
target_link_libraries(zipper PRIVATE ZLIB::ZLIB)
