# Joins the ```cpp blocks of PAGE, in order, into SOURCE, and checks that with COMPILER. Errors name the page's lines.
# A block is left out if the text before it ends with <!-- not compiled: reason -->.
cmake_minimum_required(VERSION 3.25)

file(READ "${PAGE}" rest)
set(line 1)
set(source "")

# Moves the text up to the end of `marker` from `rest` to `taken`, and counts its lines.
function(take_through marker)
  string(FIND "${rest}" "${marker}" at)
  if(at EQUAL -1)
    message(FATAL_ERROR "${PAGE}:${line}: this block has no end")
  endif()
  string(SUBSTRING "${rest}" 0 ${at} taken)
  string(LENGTH "${taken}${marker}" length)
  string(SUBSTRING "${rest}" ${length} -1 rest)
  string(REGEX REPLACE "[^\n]" "" newlines "${taken}${marker}")
  string(LENGTH "${newlines}" count)
  math(EXPR line "${line} + ${count}")
  return(PROPAGATE taken rest line)
endfunction()

while(rest MATCHES "```cpp\n")
  take_through("```cpp\n")
  set(prose "${taken}")
  set(first_line ${line})
  take_through("```")
  if(NOT prose MATCHES "<!-- not compiled: [^\n]+ -->[ \n]*$")
    string(APPEND source "#line ${first_line} \"${PAGE}\"\n${taken}\n")
  endif()
endwhile()

if(source STREQUAL "")
  message("${PAGE} has no C++ to compile")
  return()
endif()
file(WRITE "${SOURCE}" "${source}")
execute_process(COMMAND "${COMPILER}" -std=c++20 -fsyntax-only -DCOPPICE_PROPERTY_TEST "-I${HEADERS}" "${SOURCE}"
  COMMAND_ERROR_IS_FATAL ANY)
