set(CMAKE_SYSTEM_NAME FreeBSD)
set(zig_target x86_64-freebsd)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
