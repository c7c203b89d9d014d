file(GLOB sources CONFIGURE_DEPENDS *.c)
# Only on Linux can a process be watched.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    file(GLOB live CONFIGURE_DEPENDS live/*.c)
    list(APPEND sources ${live})
endif()

list(FILTER sources EXCLUDE REGEX "/main\\.c$")

# All but main, which the fuzz targets replace.
add_library(bobbin_cli STATIC ${sources})
target_compile_definitions(bobbin_cli PUBLIC _GNU_SOURCE)
target_include_directories(bobbin_cli SYSTEM PUBLIC "${BOBBIN_LIBCSV_HEADERS}")
target_link_libraries(bobbin_cli PUBLIC bobbin_model bobbin_page PkgConfig::COMMAND_LIBRARIES
                                        "${BOBBIN_LIBCSV}" bobbin_static bobbin_warnings)

add_executable(bobbin_command main.c)
set_target_properties(bobbin_command PROPERTIES OUTPUT_NAME bobbin)
target_link_libraries(bobbin_command PRIVATE bobbin_cli)
install(TARGETS bobbin_command COMPONENT command)
