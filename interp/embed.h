// Builds a text file of the project into the executable.
#pragma once

// Defines `name` as the file's text, ended by a NUL. CMakeLists.txt lists the file as a dependency.
#define EMBED(name, path)                                                              \
  __asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n.incbin \"" path "\"\n" \
          ".byte 0\n.popsection");                                                     \
  extern const char(name)[]
