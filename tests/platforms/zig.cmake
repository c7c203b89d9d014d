# What the systems that zig compiles for share. Nothing that is built for them can be run here.
set(system ${CMAKE_SYSTEM_NAME})
include(${CMAKE_CURRENT_LIST_DIR}/foreign.cmake)
set(CMAKE_SYSTEM_NAME ${system})
set(CMAKE_C_COMPILER zig cc --target=${zig_target})
set(CMAKE_C_ARCHIVE_CREATE "zig ar qcs <TARGET> <OBJECTS>")
set(CMAKE_C_ARCHIVE_FINISH "")
set(CMAKE_PROJECT_bobbin_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/unlinked.cmake)
