set(CMAKE_SYSTEM_NAME FreeBSD)
set(zig_target x86_64-freebsd)
# The first release that has membarrier. zig gives every 14.x the number of 14.0.
set(CMAKE_C_FLAGS_INIT "-U__FreeBSD_version -D__FreeBSD_version=1401000")
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
