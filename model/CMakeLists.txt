# What the command and the page share, with the library's own rules compiled in.
file(GLOB rules CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/policy/*.c")
file(GLOB sources CONFIGURE_DEPENDS *.c)

add_library(bobbin_model STATIC ${sources} ${rules})
add_subdirectory(sim)
target_include_directories(bobbin_model PUBLIC .. ../include PRIVATE ../src)
# A seed must give the same tasks on processors that can fuse a multiplication with an addition.
target_compile_options(bobbin_model PRIVATE -ffp-contract=off)
target_link_libraries(bobbin_model PUBLIC m PRIVATE bobbin_warnings)
