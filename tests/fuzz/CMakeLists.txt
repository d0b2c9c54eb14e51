# Each NAME_fuzzer.c is one libFuzzer program. They need clang:
#
#   CC=clang cmake -B build-fuzz -G Ninja -DTRIFLE_FUZZ=ON && ninja -C build-fuzz parser_fuzzer
#   mkdir -p build-fuzz/corpus
#   build-fuzz/tests/fuzz/parser_fuzzer -max_total_time=60 build-fuzz/corpus tests/cases
option(TRIFLE_FUZZ "Build the fuzzers, and instrument the engine for them" OFF)
if(NOT TRIFLE_FUZZ)
  return()
endif()

# Every layer gets these through interp. The collector does not scan the stand-in frames that
# detect a use after return, and clang does not define GCC's macro for the sanitizer.
set(sanitizers -fsanitize=fuzzer-no-link,address,undefined)
target_compile_options(interp PUBLIC ${sanitizers} -fno-sanitize-recover=all
                                     -fsanitize-address-use-after-return=never)
target_compile_definitions(interp PUBLIC __SANITIZE_ADDRESS__)
target_link_options(interp PUBLIC ${sanitizers})

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} cli)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
