# The shrinker alone on hand-built shapes, and real properties shrunk in real workers.

add_property_test(shrink_challenge SOURCES challenge.cpp)
add_property_test(shrink_kinds SOURCES kinds.cpp)
# These properties are false on purpose, so they are not tests themselves.
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)

coppice_add_suite(shrink SOURCES minima_test.cpp shrinker_test.cpp LIBRARIES coppice_engine)
add_dependencies(shrink shrink_challenge shrink_kinds)
set_source_files_properties(minima_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "CHALLENGE_PATH=\"$<TARGET_FILE:shrink_challenge>\";KINDS_PATH=\"$<TARGET_FILE:shrink_kinds>\"")
