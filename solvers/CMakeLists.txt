pkg_check_modules(NUMERICS REQUIRED lapacke openblas arpack)
find_path(CSDP_INCLUDE csdp/declarations.h REQUIRED)
find_library(CSDP_LIBRARY sdp REQUIRED)
find_path(SUITESPARSE_INCLUDE suitesparse/cs.h REQUIRED)
find_library(CXSPARSE_LIBRARY cxsparse REQUIRED)
find_library(BTF_LIBRARY btf REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gammacert_solvers STATIC ${sources})
target_compile_definitions(gammacert_solvers PRIVATE _GNU_SOURCE)
target_include_directories(gammacert_solvers PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_include_directories(gammacert_solvers SYSTEM PRIVATE ${NUMERICS_INCLUDE_DIRS} ${CSDP_INCLUDE}
                                                            ${SUITESPARSE_INCLUDE})
target_link_libraries(gammacert_solvers PUBLIC ${CSDP_LIBRARY} ${NUMERICS_LINK_LIBRARIES}
                      ${CXSPARSE_LIBRARY} ${BTF_LIBRARY} Threads::Threads m)
