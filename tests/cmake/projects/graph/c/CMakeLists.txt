enable_language(C)  # The top directory has only C++.
add_library(in_c STATIC in_c.c)
