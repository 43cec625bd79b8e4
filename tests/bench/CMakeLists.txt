# The verifier's peers, built on demand by run.py. They must not link CSDP, for its licence.
find_path(FLINT_INCLUDE flint.h PATH_SUFFIXES flint)
find_library(FLINT_LIBRARY flint)
find_library(ARB_LIBRARY flint-arb)
if(FLINT_INCLUDE AND FLINT_LIBRARY AND ARB_LIBRARY)
  add_executable(peer_ldl EXCLUDE_FROM_ALL peer_ldl.c)
  target_include_directories(peer_ldl SYSTEM PRIVATE "${FLINT_INCLUDE}")
  target_link_libraries(peer_ldl PRIVATE ${ARB_LIBRARY} ${FLINT_LIBRARY} ${GMP_LIBRARY})
endif()
