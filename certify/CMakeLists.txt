file(GLOB sources CONFIGURE_DEPENDS *.c search/*.c generate/*.c simulate/*.c report/*.c)
add_library(gammacert_certify STATIC ${sources})
target_compile_definitions(gammacert_certify PRIVATE _GNU_SOURCE)
target_link_libraries(gammacert_certify PUBLIC gammacert_formats gammacert_solvers)

file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
add_executable(gammacert ${commands})
target_compile_definitions(gammacert PRIVATE _GNU_SOURCE)
target_link_libraries(gammacert PRIVATE gammacert_certify)
