# Finds the libraries, and says what to install for each that is missing or too old.

# find_usable(NAME ...) sets NAME_LIBRARY and NAME_INCLUDE_DIR, unless the user has. It then builds
# USE, the newest thing that Trifle needs of the library, which is what sets the minimum VERSION.
# NAME_PROBLEM is empty if that works.
function(find_usable name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "TITLE;VERSION;PRELUDE;HEADER;USE;DEBIAN;FEDORA" FILES)
  # GCC keeps libgccjit in its own folders, where CMake does not look.
  find_path(${name}_INCLUDE_DIR ${_HEADER} HINTS ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
  set(header_folder ${${name}_INCLUDE_DIR})
  set(library "")
  if(_FILES)
    find_library(${name}_LIBRARY NAMES ${_FILES} NAMES_PER_DIR
                 HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
    set(library ${${name}_LIBRARY})
  endif()

  set(${name}_PROBLEM "" PARENT_SCOPE)
  if(NOT header_folder OR (_FILES AND NOT library))
    set(problem "was not found")
  else()
    set(probe ${PROJECT_BINARY_DIR}/probes/${name})
    file(WRITE ${probe}.c "${_PRELUDE}\n#include <${_HEADER}>\nint main(void) { ${_USE}; }\n")
    try_compile(works ${probe} ${probe}.c CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${header_folder}"
                COMPILE_DEFINITIONS -D_GNU_SOURCE -Werror=implicit-function-declaration
                LINK_LIBRARIES ${library} OUTPUT_VARIABLE output)
    if(works)
      include_directories(SYSTEM ${header_folder})
      return()
    endif()
    file(WRITE ${probe}.log "${output}")
    set(problem "is needed, and ${header_folder}/${_HEADER} is older or unusable (see ${probe}.log)")
  endif()
  # The next run searches again, and so finds what has been installed since.
  unset(${name}_INCLUDE_DIR CACHE)
  unset(${name}_LIBRARY CACHE)
  string(CONCAT problem "  ${_TITLE} ${_VERSION} or later ${problem}.\n"
                        "    Install ${_DEBIAN} on Debian, or ${_FEDORA} on Fedora.\n")
  set(${name}_PROBLEM "${problem}" PARENT_SCOPE)
endfunction()

find_usable(GLIBC TITLE glibc VERSION 2.34 HEADER spawn.h
            USE "posix_spawn_file_actions_t a; posix_spawn_file_actions_addclosefrom_np(&a, 3)"
            DEBIAN libc6-dev FEDORA glibc-devel)
# Static where there is a choice, which leaves one library less to load at each start.
find_usable(BDWGC TITLE bdwgc VERSION 8.2 HEADER gc/gc.h FILES libgc.a gc
            PRELUDE "#define GC_THREADS"
            USE "GC_set_markers_count(1); GC_set_disable_automatic_collection(1)"
            DEBIAN libgc-dev FEDORA gc-devel)
find_usable(GMP TITLE GMP VERSION 6.0 HEADER gmp.h FILES gmp
            USE "mpz_t z; mpz_roinit_n(z, 0, 0)"
            DEBIAN libgmp-dev FEDORA gmp-devel)
find_usable(JANSSON TITLE Jansson VERSION 2.14 HEADER jansson.h FILES jansson
            USE "json_object_setn(0, 0, 0, 0)"
            DEBIAN libjansson-dev FEDORA jansson-devel)
# Before 0.9.4, u8_mbtouc() split broken UTF-8 differently.
find_usable(UNISTRING TITLE libunistring VERSION 0.9.4 HEADER unistring/version.h FILES unistring
            USE "_Static_assert(_LIBUNISTRING_VERSION >= 0x000904, \"\"); return _libunistring_version"
            DEBIAN libunistring-dev FEDORA libunistring-devel)
find_usable(UTHASH TITLE uthash VERSION 1.9.6 HEADER uthash.h
            PRELUDE "#define uthash_malloc(size) 1"
            USE "UT_hash_handle h; _Static_assert(uthash_malloc(1) == 1, \"it keeps our allocator\")"
            DEBIAN uthash-dev FEDORA uthash-devel)
string(CONCAT problems "${GLIBC_PROBLEM}" "${BDWGC_PROBLEM}" "${GMP_PROBLEM}" "${JANSSON_PROBLEM}"
                       "${UNISTRING_PROBLEM}" "${UTHASH_PROBLEM}")

set(HAS_GCC_TIER OFF)
if(TRIFLE_GCC)
  string(REGEX MATCH "^[0-9]+" gcc_version "${CMAKE_C_COMPILER_VERSION}")
  if(gcc_version LESS 12)
    set(gcc_version 12)
  endif()
  find_usable(GCCJIT TITLE libgccjit VERSION 12 HEADER libgccjit.h FILES gccjit
              USE "gcc_jit_context_new_bitcast(0, 0, 0, 0)"
              DEBIAN "libgccjit-${gcc_version}-dev (with CC=gcc-${gcc_version})"
              FEDORA libgccjit-devel)
  if(NOT GCCJIT_PROBLEM)
    set(HAS_GCC_TIER ON)
  elseif(TRIFLE_GCC STREQUAL AUTO)
    message(NOTICE "Trifle will have no top tier, and will run programs in quick code:\n"
                   "${GCCJIT_PROBLEM}    Then run: cmake ${PROJECT_BINARY_DIR}")
  else()
    string(APPEND problems "${GCCJIT_PROBLEM}")
  endif()
endif()

if(problems)
  message(FATAL_ERROR "Trifle lacks libraries:\n${problems}"
                      "For a library under another prefix, add -DCMAKE_PREFIX_PATH=PREFIX.")
endif()

# Only the unit tests need it.
find_usable(CMOCKA TITLE cmocka VERSION 1.1.4 HEADER cmocka.h FILES cmocka
            PRELUDE "#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>"
            USE "assert_float_equal(0, 0, 0)"
            DEBIAN libcmocka-dev FEDORA libcmocka-devel)
