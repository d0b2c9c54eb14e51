# Runs while installing, when the prefix is known. Under /usr, as in the package, Debian's rules hold.
set(share "${CMAKE_INSTALL_PREFIX}/share")
if(CMAKE_INSTALL_PREFIX MATCHES "(^|/)usr$")
  file(INSTALL "${built}/trifle.1.gz" DESTINATION "${share}/man/man1")
  file(INSTALL "${built}/trifle.zsh" DESTINATION "${share}/zsh/vendor-completions" RENAME _trifle)
  file(INSTALL "${built}/changelog.gz" DESTINATION "${share}/doc/trifle")
  file(INSTALL "${source}/packaging/lintian-overrides" DESTINATION "${share}/lintian/overrides"
       RENAME trifle)
else()
  file(INSTALL "${built}/trifle.1" DESTINATION "${share}/man/man1")
  file(INSTALL "${built}/trifle.zsh" DESTINATION "${share}/zsh/site-functions" RENAME _trifle)
endif()
