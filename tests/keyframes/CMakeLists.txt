# Key-frames, traces and targets, driven through the `coppice` program.

set(without_keyframes "${CMAKE_CURRENT_SOURCE_DIR}/fixtures/without_keyframes.hpp")

add_property_test(story_props SOURCES fixtures/story_props.cpp)
add_property_test(story_plain SOURCES fixtures/story_props.cpp)

add_library(places SHARED EXCLUDE_FROM_ALL fixtures/places.cpp)
target_link_libraries(places PRIVATE Coppice::keyframe)
add_property_test(steering_props SOURCES fixtures/steering_props.cpp LIBRARIES places)

# The replicated log as it is shipped; with its bugs; and with them after a change of timeouts.
set(log "${Coppice_SOURCE_DIR}/examples/replicated_log")
add_library(log_properties OBJECT EXCLUDE_FROM_ALL "${log}/log_props.cpp")
target_compile_features(log_properties PRIVATE cxx_std_20)
target_link_libraries(log_properties PRIVATE Coppice::keyframe)

function(add_log_variant target bugs election_ticks)
  add_property_test(${target} SOURCES "${log}/replica.cpp" "${log}/cluster.cpp"
    LIBRARIES log_properties ${ARGN})
  target_compile_definitions(${target} PRIVATE
    BUG_EARLY_COMMIT=${bugs} BUG_ENDLESS_ELECTION=${bugs} ELECTION_TICKS=${election_ticks})
endfunction()

# Examples are filed by target, so the two variants that replay the shipped ones get links to them.
set(linked "${CMAKE_CURRENT_BINARY_DIR}/examples")
file(MAKE_DIRECTORY "${linked}")
foreach(target log_fixed log_retimed)
  file(CREATE_LINK "${log}/regressions/log_props" "${linked}/${target}" SYMBOLIC)
endforeach()
add_log_variant(log_fixed 0 10 EXAMPLES "${linked}")
add_log_variant(log_buggy 1 10)
add_log_variant(log_retimed 1 16 EXAMPLES "${linked}")
add_log_variant(log_plain 1 16)

foreach(target story_plain log_plain)
  target_compile_options(${target} PRIVATE -include "${without_keyframes}")
endforeach()

# Most of these properties are meant to fail, so CTest must not run them itself.
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)

coppice_add_suite(keyframes SOURCES keyframes_test.cpp LIBRARIES coppice_engine)
add_dependencies(keyframes story_props story_plain steering_props log_fixed log_buggy log_retimed log_plain)
target_compile_definitions(keyframes PRIVATE BINARIES="$<TARGET_FILE_DIR:story_props>")
