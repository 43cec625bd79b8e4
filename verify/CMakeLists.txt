find_library(GMP_LIBRARY gmp REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(gammacert_verify STATIC ${sources})
target_include_directories(gammacert_verify INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_link_libraries(gammacert_verify PUBLIC ${GMP_LIBRARY})

add_executable(gammacert-verify main.c)
target_link_libraries(gammacert-verify PRIVATE gammacert_verify)
