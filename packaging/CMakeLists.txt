# What `cmake --install` installs, and the Debian package that `cpack` makes of it.

# The manual page and the completions are written from the option table.
add_executable(trifle-describe describe.c)
target_link_libraries(trifle-describe cli)
set(described trifle.1 trifle.bash trifle.zsh)
foreach(file ${described})
  add_custom_command(OUTPUT ${file} DEPENDS trifle-describe ${file}.in
                     COMMAND trifle-describe < ${CMAKE_CURRENT_SOURCE_DIR}/${file}.in > ${file})
endforeach()
add_custom_command(OUTPUT trifle.1.gz DEPENDS trifle.1 COMMAND gzip -9n < trifle.1 > trifle.1.gz)
add_custom_command(OUTPUT changelog.gz DEPENDS ../CHANGELOG.md
                   COMMAND gzip -9n < ${PROJECT_SOURCE_DIR}/CHANGELOG.md > changelog.gz)
add_custom_target(descriptions ALL DEPENDS ${described} trifle.1.gz changelog.gz)

# These places are fixed, since trifle finds its worker by a path relative to itself.
set(built ${CMAKE_CURRENT_BINARY_DIR})
install(TARGETS trifle DESTINATION bin)
if(HAS_GCC_TIER)
  install(TARGETS trifle-worker DESTINATION libexec/trifle)
endif()
install(FILES ${built}/trifle.bash DESTINATION share/bash-completion/completions RENAME trifle)
install(FILES ../CHANGELOG.md copyright DESTINATION share/doc/trifle)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/trifle)
install(CODE "set(source \"${PROJECT_SOURCE_DIR}\")
              set(built \"${built}\")")
install(SCRIPT by_prefix.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Trifle project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "small JIT that shows every decision it makes")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs SimpleLanguage on a self-optimizing AST interpreter with a JIT behind it,
and traces, explains and draws what it compiles, inlines and throws away.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The linked libraries are found by dpkg-shlibdeps. Of binutils, libgccjit runs as and ld,
# and trifle runs objdump.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS binutils)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS graphviz)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
