# Each file in unit/ is one cmocka program.
if(CMOCKA_PROBLEM)
  file(WRITE ${PROJECT_BINARY_DIR}/probes/no-cmocka.txt "${CMOCKA_PROBLEM}")
  add_custom_target(unit-tests COMMAND cat ${PROJECT_BINARY_DIR}/probes/no-cmocka.txt COMMAND false)
else()
  file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
  foreach(source ${unit_tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name} cli ${CMOCKA_LIBRARY})
    add_test(NAME ${name} COMMAND ${name})
    list(APPEND unit_targets ${name})
  endforeach()
  add_custom_target(unit-tests DEPENDS ${unit_targets})
endif()

# Each test_*.py runs the executable as a user would.
file(GLOB program_tests CONFIGURE_DEPENDS test_*.py)
if(TRIFLE_SANITIZE)
  # These make builds of their own, which have no sanitizers.
  list(FILTER program_tests EXCLUDE REGEX "/test_(configure|install|setup)\\.py$")
endif()
foreach(script ${program_tests})
  get_filename_component(name ${script} NAME_WE)
  if(name STREQUAL test_cases)
    add_test(NAME ${name} COMMAND python3 ${script})
  else()
    add_test(NAME ${name} COMMAND python3 -m unittest ${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  set_tests_properties(${name} PROPERTIES ENVIRONMENT TRIFLE=$<TARGET_FILE:trifle>)
endforeach()

add_subdirectory(fuzz)
