# Instrumented twins: second builds of the user's libraries, which leave the originals as they are.
#
# Twins are made in the top directory, so whatever an original takes from its own directory is copied
# over. The helpers read `test` (the test binary), `twinned` (its libraries that get a twin), `original`
# and `twin` from their callers' scopes.

function(_coppice_link_twins test twinned)
  foreach(original IN LISTS twinned)
    _coppice_twin_name(twin ${original})
    if(NOT TARGET ${twin})
      _coppice_add_twin()
    endif()
  endforeach()
  foreach(property LINK_LIBRARIES SOURCES)
    get_property(items TARGET ${test} PROPERTY ${property})
    _coppice_use_twins(items ${property})
    set_property(TARGET ${test} PROPERTY ${property} "${items}")
  endforeach()
  _coppice_copy_link_overrides(${test} ${test})
endfunction()

# Tests share a twin when they agree on its flags and on which of its dependencies have twins.
function(_coppice_twin_name out library)
  get_property(name TARGET ${test} PROPERTY COPPICE_TWIN_OF_${library})
  if(NOT name)
    get_property(key TARGET ${test} PROPERTY COPPICE_COMPILE_FLAGS)
    _coppice_closure(originals ${library})
    list(REMOVE_ITEM originals ${twinned})
    get_property(bare TARGET ${test} PROPERTY COPPICE_BARE_TWINS)
    string(SHA1 key "${key};${originals};${bare}")
    string(SUBSTRING "${key}" 0 8 key)
    set(name ${library}.coppice-${key})
    set_property(TARGET ${test} PROPERTY COPPICE_TWIN_OF_${library} ${name})
  endif()
  set(${out} ${name} PARENT_SCOPE)
endfunction()

# Replaces `word` in the list `variable` wherever it is a whole item, or a whole argument of a generator
# expression.
function(_coppice_replace_word variable word replacement)
  set(text ";${${variable}};")
  string(REGEX REPLACE "[][^$.*+?|()\\\\]" "\\\\\\0" pattern "${word}")
  # Twice, because neighbours share the delimiter between them.
  foreach(pass 1 2)
    string(REGEX REPLACE "([;,]|[^:]:)${pattern}([;,>])" "\\1${replacement}\\2" text "${text}")
  endforeach()
  string(REGEX REPLACE "^;(.*);$" "\\1" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# Puts twins in place of their originals in `variable`, which holds the value of `property`.
function(_coppice_use_twins variable property)
  _coppice_words(words "${${variable}}")
  foreach(word IN LISTS words)
    _coppice_real_name(library "${word}")
    if(library IN_LIST twinned)
      _coppice_twin_name(name ${library})
      if(property MATCHES "SOURCES")
        string(REPLACE "$<TARGET_OBJECTS:${word}>" "$<TARGET_OBJECTS:${name}>" ${variable} "${${variable}}")
      else()
        _coppice_replace_word(${variable} "${word}" ${name})
      endif()
    endif()
  endforeach()
  return(PROPAGATE ${variable})
endfunction()

function(_coppice_add_twin)
  get_target_property(type ${original} TYPE)
  string(REPLACE "_LIBRARY" "" type ${type})
  if(type STREQUAL "INTERFACE")
    add_library(${twin} INTERFACE)
  else()
    get_target_property(source_dir ${original} SOURCE_DIR)
    get_target_property(binary_dir ${original} BINARY_DIR)
    add_library(${twin} ${type} EXCLUDE_FROM_ALL)
    _coppice_copy_languages()
    _coppice_copy_sources()
    _coppice_copy_file_sets(HEADERS HEADER)
    _coppice_copy_file_sets(CXX_MODULES CXX_MODULE)
    _coppice_copy_build_properties()
    _coppice_copy_qt_output()
    _coppice_scan_if_it_has_modules(${twin} ${original})
    _coppice_copy_link_overrides(${twin} ${original})
    _coppice_copy_directory_flags()
    _coppice_instrument_twin()
  endif()
  # The original's build makes the generated sources and headers.
  add_dependencies(${twin} ${original})
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS INCLUDE_DIRECTORIES
      SYSTEM_INCLUDE_DIRECTORIES LINK_DIRECTORIES LINK_OPTIONS PRECOMPILE_HEADERS)
    _coppice_refer_to_original(INTERFACE_${property})
  endforeach()
  _coppice_copy_links()
endfunction()

# A generator expression also brings what the original inherits from its dependencies.
function(_coppice_refer_to_original property)
  set_property(TARGET ${twin} PROPERTY ${property} "$<TARGET_PROPERTY:${original},${property}>")
endfunction()

function(_coppice_copy_links)
  _coppice_hidden_imports(hidden ${original})
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES INTERFACE_LINK_LIBRARIES_DIRECT
      INTERFACE_LINK_LIBRARIES_DIRECT_EXCLUDE INTERFACE_SOURCES)
    get_property(items TARGET ${original} PROPERTY ${property})
    _coppice_use_twins(items ${property})
    foreach(name IN LISTS hidden ITEMS Coppice::keyframe -Wl,--no-undefined -Wl,-z,defs)
      _coppice_replace_word(items "${name}" "")
    endforeach()
    _coppice_replace_word(items Threads::Threads -pthread)
    if(hidden AND property STREQUAL "INTERFACE_LINK_LIBRARIES")
      list(APPEND items "$<LINK_ONLY:${original}>")
    endif()
    set_property(TARGET ${twin} PROPERTY ${property} ${items})
  endforeach()
endfunction()

function(_coppice_copy_link_overrides to from)
  get_property(overrides TARGET ${from} PROPERTY LINK_LIBRARY_OVERRIDE)
  _coppice_use_twins(overrides LINK_LIBRARY_OVERRIDE)
  set_property(TARGET ${to} PROPERTY LINK_LIBRARY_OVERRIDE ${overrides})
  foreach(library IN LISTS twinned)
    get_property(feature TARGET ${from} PROPERTY LINK_LIBRARY_OVERRIDE_${library})
    if(feature)
      _coppice_twin_name(name ${library})
      set_property(TARGET ${to} PROPERTY LINK_LIBRARY_OVERRIDE_${name} "${feature}")
    endif()
  endforeach()
endfunction()

# Our targets are made under our own policies, which leave scanning for C++ modules off.
function(_coppice_scan_if_it_has_modules ours model)
  get_property(is_decided TARGET ${ours} PROPERTY CXX_SCAN_FOR_MODULES SET)
  if(is_decided OR CMAKE_VERSION VERSION_LESS 3.28)
    return()
  endif()
  _coppice_dependencies(names ${model})
  _coppice_closure(libraries "${names}")
  foreach(owner IN ITEMS ${model} ${libraries})
    foreach(property CXX_MODULE_SETS INTERFACE_CXX_MODULE_SETS CXX_MODULE_STD)
      get_property(has_modules TARGET ${owner} PROPERTY ${property})
      if(has_modules)
        set_property(TARGET ${ours} PROPERTY CXX_SCAN_FOR_MODULES ON)
      endif()
    endforeach()
  endforeach()
endfunction()

function(_coppice_copy_build_properties)
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS INCLUDE_DIRECTORIES
      LINK_DIRECTORIES LINK_OPTIONS PRECOMPILE_HEADERS)
    _coppice_refer_to_original(${property})
  endforeach()
  # A precompiled header fits only the flags that it was compiled with.
  get_target_property(donor ${original} PRECOMPILE_HEADERS_REUSE_FROM)
  if(donor)
    set_property(TARGET ${twin} PROPERTY PRECOMPILE_HEADERS "$<TARGET_PROPERTY:${donor},PRECOMPILE_HEADERS>")
  endif()

  set(properties BUILD_RPATH COMPILE_FLAGS CXX_MODULE_STD CXX_SCAN_FOR_MODULES DEFINE_SYMBOL
    DISABLE_PRECOMPILE_HEADERS
    INTERPROCEDURAL_OPTIMIZATION LINK_FLAGS LINK_INTERFACE_MULTIPLICITY LINKER_LANGUAGE
    POSITION_INDEPENDENT_CODE SYSTEM UNITY_BUILD UNITY_BUILD_BATCH_SIZE UNITY_BUILD_CODE_AFTER_INCLUDE
    UNITY_BUILD_CODE_BEFORE_INCLUDE UNITY_BUILD_MODE UNITY_BUILD_UNIQUE_ID VISIBILITY_INLINES_HIDDEN)
  foreach(property COMPILER_LAUNCHER EXTENSIONS STANDARD STANDARD_REQUIRED VISIBILITY_PRESET)
    list(APPEND properties C_${property} CXX_${property})
  endforeach()
  foreach(property IN LISTS properties)
    get_property(value TARGET ${original} PROPERTY ${property})
    set_property(TARGET ${twin} PROPERTY ${property} ${value})
  endforeach()

  get_property(symbol_chosen TARGET ${original} PROPERTY DEFINE_SYMBOL SET)
  if(NOT symbol_chosen)
    string(MAKE_C_IDENTIFIER "${original}_EXPORTS" symbol)
    set_property(TARGET ${twin} PROPERTY DEFINE_SYMBOL ${symbol})
  endif()
endfunction()

function(_coppice_instrument_twin)
  get_property(compile_flags TARGET ${test} PROPERTY COPPICE_COMPILE_FLAGS)
  get_property(link_flags TARGET ${test} PROPERTY COPPICE_LINK_FLAGS)
  get_property(bare TARGET ${test} PROPERTY COPPICE_BARE_TWINS)
  if(original IN_LIST bare)
    list(FILTER compile_flags INCLUDE REGEX "-UNDEBUG")
    set(link_flags "")
  endif()
  # The original reports the warnings; new ones, caused by our flags, must not meet a -Werror.
  target_compile_options(${twin} PRIVATE ${compile_flags} "$<$<COMPILE_LANGUAGE:C,CXX>:-w>")
  # The callbacks are in the test binary, and so is the sanitizers' runtime: a C compiler might bring a second.
  list(FILTER link_flags EXCLUDE REGEX "^-fsanitize=")
  target_link_options(${twin} PRIVATE ${link_flags} LINKER:--unresolved-symbols=ignore-all)
  set_target_properties(${twin} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/coppice-twins"
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/coppice-twins"
    EXPORT_COMPILE_COMMANDS OFF C_CLANG_TIDY "" CXX_CLANG_TIDY "")
endfunction()
