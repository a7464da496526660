# Persistence: the database, git and example files. Only the runner links it.

if(NOT TARGET SQLiteCpp)
  find_package(SQLiteCpp REQUIRED)
endif()
pkg_check_modules(COPPICE_CORPUS_NEEDS REQUIRED IMPORTED_TARGET GLOBAL expat libxxhash fmt)

coppice_add_library(coppice_corpus HOT ".")
target_link_libraries(coppice_corpus PUBLIC coppice_runners_engine SQLiteCpp PkgConfig::COPPICE_CORPUS_NEEDS)
