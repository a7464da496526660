cmake_minimum_required(VERSION 3.25)
project(ReplicatedLog LANGUAGES CXX)

option(BUG_EARLY_COMMIT "Plant a safety bug: a leader commits an earlier term's entry by counting copies" OFF)
option(BUG_ENDLESS_ELECTION "Plant a liveness bug: a hopeless candidate keeps the others from standing" OFF)
set(ELECTION_TICKS 10 CACHE STRING "The shortest election timeout")

find_package(Coppice REQUIRED)
enable_testing()

add_library(replicated_log replica.cpp)
target_compile_features(replicated_log PUBLIC cxx_std_20)
target_link_libraries(replicated_log PRIVATE Coppice::keyframe)
target_compile_definitions(replicated_log PRIVATE
  BUG_EARLY_COMMIT=$<BOOL:${BUG_EARLY_COMMIT}>
  BUG_ENDLESS_ELECTION=$<BOOL:${BUG_ENDLESS_ELECTION}>
  ELECTION_TICKS=${ELECTION_TICKS})

add_property_test(log_props SOURCES log_props.cpp cluster.cpp LIBRARIES replicated_log)
