# The Boost.Test adapter, on one module in both of Boost's forms.

add_subdirectory(modules)

coppice_add_suite(boost_adapter SOURCES adapter_test.cpp)
add_dependencies(boost_adapter linked_module header_only_module)
target_compile_definitions(boost_adapter PRIVATE
  MODULES="${CMAKE_CURRENT_BINARY_DIR}/modules" LINKED="$<TARGET_FILE:linked_module>"
  HEADER_ONLY="$<TARGET_FILE:header_only_module>" CONFIGURATION="$<CONFIG>")
