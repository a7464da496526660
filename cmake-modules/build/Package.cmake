# What `cmake --install` and CPack deliver.

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Coppice")

install(TARGETS coppice coppice_engine coppice_main coppice_adapter coppice_keyframe EXPORT CoppiceTargets)
install(EXPORT CoppiceTargets NAMESPACE Coppice:: DESTINATION "${package_dir}")
install(DIRECTORY lib/include/ TYPE INCLUDE)
install(DIRECTORY cmake-modules/ DESTINATION "${package_dir}" PATTERN build EXCLUDE)
write_basic_package_version_file(CoppiceConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/CoppiceConfigVersion.cmake" DESTINATION "${package_dir}")
install(FILES runner/cli/coppice.bash RENAME coppice
  DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions")
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/coppice" OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME coppice)
set(CPACK_PACKAGE_CONTACT "The Coppice project")
set(CPACK_PACKAGE_DESCRIPTION
  "Coppice searches for failing inputs by mutating values under coverage feedback,
shrinks them, and keeps them as examples that can be checked in.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "cmake (>= 3.25), git")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ (>= 4:12) | clang (>= 1:14)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, libboost-test-dev")
include(CPack)
