cmake_minimum_required(VERSION 3.18)
project(trifle VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(TRIFLE_STRICT "Treat warnings as errors" OFF)
option(TRIFLE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(TRIFLE_GCC AUTO CACHE STRING "Build the top tier: ON, OFF, or AUTO for wherever libgccjit is")

include(scripts/libraries.cmake)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# An installed trifle still finds the libraries that are under a prefix of the user's.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE TRIFLE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
                    -Wundef -Wwrite-strings $<$<BOOL:${TRIFLE_STRICT}>:-Werror>)
# The assembler finds the files that EMBED() names here.
add_compile_options(-Wa,-I${PROJECT_SOURCE_DIR})
# Floats round the same way in every tier.
add_compile_options(-ffp-contract=off)
# A plain char is signed on x86-64, and would be unsigned on AArch64.
add_compile_options(-fsigned-char)
# A fixed, low address lets compiled code reach the engine with 32-bit immediates.
add_compile_options(-fno-pie)
add_link_options(-no-pie)

# The quick tier has a file for each processor.
set(other_processors x86_64 aarch64)
if(NOT CMAKE_SYSTEM_PROCESSOR IN_LIST other_processors OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "Trifle needs a 64-bit compiler for x86_64 or aarch64. "
                      "This one is for ${CMAKE_SYSTEM_PROCESSOR}, with ${CMAKE_SIZEOF_VOID_P}-byte pointers.")
endif()
list(REMOVE_ITEM other_processors ${CMAKE_SYSTEM_PROCESSOR})
list(JOIN other_processors | other_processors)

# Each folder is a library that may use only those before it.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/jit/worker/|/cli/main\\.c$")
  list(FILTER sources EXCLUDE REGEX "/jit/quick/(${other_processors})\\.c$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_layer(interp ${BDWGC_LIBRARY} ${GMP_LIBRARY} ${UNISTRING_LIBRARY} m)
add_layer(profile interp ${JANSSON_LIBRARY})
add_layer(jit profile ${CMAKE_DL_LIBS})
add_layer(cli jit)
target_compile_definitions(cli PRIVATE HAS_GCC_TIER=$<BOOL:${HAS_GCC_TIER}>)
file(GLOB embedded jit/sim/default.costs bench/*.sl bench/large/*.sl)
set_source_files_properties(jit/sim/costs.c cli/tuning/calibrate.c
                            PROPERTIES OBJECT_DEPENDS "${embedded}")

file(GLOB page_files CONFIGURE_DEPENDS cli/report/web/*)
set_source_files_properties(cli/report/page.c PROPERTIES OBJECT_DEPENDS "${page_files}")

# Everything that links the interpreter inherits these, which leaves out only the worker.
if(TRIFLE_SANITIZE)
  # The collector does not scan the stand-in frames that detect a use after return.
  target_compile_options(interp PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all
                                       --param=asan-use-after-return=0)
  target_link_options(interp PUBLIC -fsanitize=address,undefined)
endif()

add_executable(trifle cli/main.c)
target_link_libraries(trifle cli)

if(HAS_GCC_TIER)
  file(GLOB worker_sources CONFIGURE_DEPENDS jit/worker/*.c)
  add_executable(trifle-worker ${worker_sources} jit/graph/graph.c jit/gcc/folder.c)
  target_link_libraries(trifle-worker ${GCCJIT_LIBRARY})
  # No compiled code runs in the worker, so it can have a random address.
  target_compile_options(trifle-worker PRIVATE -fPIE)
  target_link_options(trifle-worker PRIVATE -pie)
  add_dependencies(trifle trifle-worker)
endif()

if(NOT TRIFLE_SANITIZE)
  add_subdirectory(packaging)
endif()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
