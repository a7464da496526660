# A log-structured key-value store, tested against a std::map in a Boost.Test module.
cmake_minimum_required(VERSION 3.25)
project(kv_store CXX)

option(KV_STORE_BUG "Plant a bug: compaction drops a tombstone that is still needed" OFF)

find_package(Coppice REQUIRED)
enable_testing()

add_library(kv_store store.cpp)
target_compile_features(kv_store PUBLIC cxx_std_20)
if(KV_STORE_BUG)
  target_compile_definitions(kv_store PRIVATE KV_STORE_BUG)
endif()

add_property_test(kv_store_tests BOOST_TEST SOURCES store_test.cpp LIBRARIES kv_store)
