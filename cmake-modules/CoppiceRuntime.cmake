# The engine and a test pass strings and exceptions to each other, so they must have the same C++ library.

# Sets `out` to whether the flags in a directory, and the further options given, ask for libc++.
function(_coppice_asks_for_libcxx out directory)
  string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" of_configuration)
  set(flags "")
  foreach(variable CMAKE_CXX_COMPILER_ARG1 CMAKE_CXX_FLAGS ${of_configuration})
    get_directory_property(value DIRECTORY "${directory}" DEFINITION ${variable})
    string(APPEND flags " ${value}")
  endforeach()
  string(REGEX MATCHALL "-stdlib=[a-z+]+" choices "${flags} ${ARGN}")
  if(choices MATCHES "libc\\+\\+$")
    set(${out} ON PARENT_SCOPE)
  else()
    set(${out} OFF PARENT_SCOPE)
  endif()
endfunction()

function(_coppice_check_runtime target)
  get_target_property(directory ${target} BINARY_DIR)
  get_target_property(options ${target} COMPILE_OPTIONS)
  _coppice_asks_for_libcxx(test_has_libcxx "${directory}" ${options})
  get_property(engine_has_libcxx TARGET ${target} PROPERTY COPPICE_ENGINE_HAS_LIBCXX)
  if(test_has_libcxx AND NOT engine_has_libcxx)
    _coppice_reject("the test is compiled with -stdlib=libc++, and this Coppice was built for libstdc++."
      "Take Coppice in with FetchContent or add_subdirectory, after -stdlib=libc++ is in CMAKE_CXX_FLAGS; \
or install one that was built with that flag.")
  elseif(engine_has_libcxx AND NOT test_has_libcxx)
    _coppice_reject("this Coppice was built with -stdlib=libc++, and the test is not."
      "Put -stdlib=libc++ in CMAKE_CXX_FLAGS, or use a Coppice that was built without it.")
  endif()
endfunction()
