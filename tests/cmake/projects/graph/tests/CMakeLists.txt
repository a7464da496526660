find_package(Coppice 1.0 REQUIRED)
find_package(ZLIB REQUIRED)

add_property_test(graph_props SOURCES graph_props.cpp
  LIBRARIES graph::facade vendor_base ZLIB::ZLIB m
  NO_INSTRUMENT vendor
  BUDGET 20ms)
