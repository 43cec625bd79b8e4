include("${CMAKE_CURRENT_LIST_DIR}/gammacert-targets.cmake")
