add_subdirectory(bench)
add_subdirectory(fuzz)

# Each unit/test_*.c is a cmocka program, and each cli/test_*.py a unittest module.
pkg_check_modules(CMOCKA cmocka)
find_program(TEST_PYTHON python3 HINTS /usr/bin)
if(NOT CMOCKA_FOUND OR NOT TEST_PYTHON)
  message(STATUS "The tests need cmocka and Python 3; they are left out")
  return()
endif()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(${name} PRIVATE gammacert_certify ${CMOCKA_LINK_LIBRARIES})
  add_test(NAME unit/${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()

target_include_directories(test_library PRIVATE "${PROJECT_SOURCE_DIR}/certify")
add_executable(example_library ../examples/library/certify_ring.c)
set_target_properties(example_library PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                      "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(example_library PRIVATE gammacert::gammacert)
add_test(NAME example/library COMMAND example_library ring.cert)

add_executable(enclose enclose.c)
set_target_properties(enclose PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(enclose PRIVATE gammacert_verify)

file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(source ${cli_tests})
  get_filename_component(name "${source}" NAME_WE)
  add_test(NAME cli/${name} COMMAND "${TEST_PYTHON}" -B -m unittest -v ${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/cli")
  set_tests_properties(cli/${name} PROPERTIES
    ENVIRONMENT "GAMMACERT_BUILD=${PROJECT_BINARY_DIR};GAMMACERT_SANITIZE=${GAMMACERT_SANITIZE}"
    SKIP_REGULAR_EXPRESSION "setUpModule.* skipped")
endforeach()
