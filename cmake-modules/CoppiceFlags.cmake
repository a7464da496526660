# The compiler and linker flags that a test binary and its twins get.

function(_coppice_instrumentation_flags out_compile out_link)
  # Link-time optimisation would drop GCC's coverage and get round --wrap.
  set(common -g -fno-omit-frame-pointer -fno-lto -DCOPPICE_PROPERTY_TEST=1)
  set(clang -gdwarf-aranges)
  set(gcc "")
  set(link "")

  if(NOT arg_KEEP_NDEBUG)
    list(APPEND common -UNDEBUG)
  endif()

  # The engine learns from the operands of these functions.
  foreach(function memcmp bcmp strcmp strncmp strcasecmp strncasecmp strstr memmem)
    list(APPEND common -fno-builtin-${function})
    list(APPEND link LINKER:--wrap=${function})
  endforeach()

  # Compile-only: on its link line, Clang would add a runtime that takes over SIGSEGV.
  if(arg_COVERAGE MATCHES "^(auto|pc-guard)$")
    list(APPEND clang -fsanitize-coverage=trace-pc-guard,trace-cmp
      "-fsanitize-coverage-ignorelist=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/coverage-ignorelist.txt")
    list(APPEND gcc -fsanitize-coverage=trace-pc,trace-cmp)
  endif()

  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    _coppice_lend_fuzzer_headers(gcc)
  endif()

  if(arg_SANITIZERS)
    list(SORT arg_SANITIZERS)
    list(JOIN arg_SANITIZERS "," names)
    list(APPEND common -fsanitize=${names})
    list(APPEND link -fsanitize=${names})
  endif()

  # C and C++ may have different compilers, and assembly takes none of this.
  list(TRANSFORM common REPLACE ".+" "$<$<COMPILE_LANGUAGE:C,CXX>:\\0>")
  list(TRANSFORM clang REPLACE ".+"
    "$<$<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>:\\0>")
  list(TRANSFORM gcc REPLACE ".+" "$<$<OR:$<COMPILE_LANG_AND_ID:C,GNU>,$<COMPILE_LANG_AND_ID:CXX,GNU>>:\\0>")
  set(${out_compile} ${common} ${clang} ${gcc} PARENT_SCOPE)
  set(${out_link} ${link} PARENT_SCOPE)
endfunction()

# Appends to `flags` what makes GCC find Clang's <fuzzer/FuzzedDataProvider.h>, if that is installed.
# The headers beside that folder suit only Clang, so a link to it stands in a folder of its own.
function(_coppice_lend_fuzzer_headers flags)
  if(NOT COPPICE_FUZZER_HEADERS)
    file(GLOB folders /usr/lib/llvm*/lib/clang/*/include/fuzzer /usr/lib*/clang/*/include/fuzzer
      /usr/local/lib*/clang/*/include/fuzzer)
    list(SORT folders COMPARE NATURAL ORDER DESCENDING)
    find_path(COPPICE_FUZZER_HEADERS FuzzedDataProvider.h PATHS ${folders} NO_DEFAULT_PATH
      NO_CMAKE_FIND_ROOT_PATH DOC "The folder of FuzzedDataProvider.h, for libFuzzer harnesses under GCC")
    mark_as_advanced(COPPICE_FUZZER_HEADERS)
  endif()
  if(COPPICE_FUZZER_HEADERS)
    get_property(root DIRECTORY "${CMAKE_SOURCE_DIR}" PROPERTY BINARY_DIR)
    file(MAKE_DIRECTORY "${root}/coppice-include")
    file(CREATE_LINK "${COPPICE_FUZZER_HEADERS}" "${root}/coppice-include/fuzzer" SYMBOLIC)
    set(${flags} ${${flags}} "-idirafter${root}/coppice-include" PARENT_SCOPE)
  endif()
endfunction()
