# The C++ surface: generators, storage, state machines and what the compilers say.

set(examples "${CMAKE_CURRENT_BINARY_DIR}/examples")
add_property_test(evolving_props SOURCES evolving_props.cpp EXAMPLES "${examples}")
add_property_test(domain_props SOURCES domain_props.cpp SANITIZERS address
  EXAMPLES domain/examples SEED_CORPUS domain/seeds DICTIONARY domain/words.dict)
add_property_test(surface_props SOURCES surface_props.cpp)
target_compile_definitions(surface_props PRIVATE _GLIBCXX_DEBUG) # The engine is built without it.

# self_props tests a second copy of these folders, as one translation unit.
set(copied "")
foreach(folder base tree value)
  file(GLOB sources CONFIGURE_DEPENDS "${Coppice_SOURCE_DIR}/lib/${folder}/*.cpp")
  list(APPEND copied ${sources})
endforeach()
coppice_join_sources(fuzzed fuzzed ${copied} fuzzed/loader.cpp)
set_source_files_properties(${fuzzed} PROPERTIES COMPILE_DEFINITIONS
  "coppice=fuzzed_coppice;coppice_nlohmann=fuzzed_nlohmann;XXH_INLINE_ALL=")
add_property_test(self_props SOURCES self_props.cpp ${fuzzed} SANITIZERS address undefined)
target_include_directories(self_props PRIVATE "${Coppice_SOURCE_DIR}/lib")
target_include_directories(self_props SYSTEM PRIVATE "${COPPICE_XXHASH_INCLUDE_DIR}" "${COPPICE_JSON_INCLUDE_DIR}")

set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
file(MAKE_DIRECTORY "${locales}")
target_compile_definitions(self_props PRIVATE LOCALES="${locales}")
add_test(NAME decimal_comma_locale COMMAND localedef -i de_DE -f ISO-8859-1 "${locales}/de_DE")
set_tests_properties(decimal_comma_locale PROPERTIES FIXTURES_SETUP decimal_comma)

# Some of these properties are false on purpose, and the others are bounded by executions.
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)
foreach(target surface_props self_props)
  add_test(NAME ${target} COMMAND coppice run $<TARGET_FILE:${target}> --runs 1500 --seed 1 --db none)
endforeach()
set_tests_properties(self_props PROPERTIES FIXTURES_REQUIRED decimal_comma)
foreach(target domain_props evolving_props surface_props self_props)
  target_compile_options(${target} PRIVATE -O0 -g1)
endforeach()

find_package(Protobuf REQUIRED)
protobuf_generate_cpp(message_sources message_headers messages2.proto messages3.proto)
add_library(test_messages STATIC ${message_sources})
target_compile_options(test_messages PRIVATE -O0 -g0)
target_include_directories(test_messages SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(test_messages PUBLIC protobuf::libprotobuf)

coppice_add_suite(generators LIBRARIES coppice_engine
  SOURCES compile_test.cpp domain_test.cpp evolution_test.cpp generators_test.cpp grammars_test.cpp laws.cpp
          protobuf_test.cpp storage_test.cpp types_test.cpp)
target_link_libraries(generators PRIVATE test_messages)
add_dependencies(generators domain_props evolving_props)
target_compile_definitions(generators PRIVATE GCC_PATH="${COPPICE_GXX}" CLANG_PATH="${COPPICE_CLANGXX}"
  DOMAIN_PROPS="$<TARGET_FILE:domain_props>"
  EVOLVING_PROPS="$<TARGET_FILE:evolving_props>" EVOLVING_EXAMPLES="${examples}")
