set(CMAKE_SYSTEM_NAME Darwin)
set(zig_target aarch64-macos)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
