# The library again, with clock.c in place of its clock and futex, and support/supply.c under it.
set(sources ${BOBBIN_SOURCES})
list(FILTER sources EXCLUDE REGEX "/os/[a-z]+/(clock|futex)\\.c$")
add_library(bobbin_virtual STATIC ${sources})
target_link_libraries(bobbin_virtual PUBLIC bobbin_internal PRIVATE test_support)
add_custom_command(TARGET bobbin_virtual POST_BUILD VERBATIM
    COMMAND ${CMAKE_OBJCOPY} ${BOBBIN_SUPPLY_RENAMES} $<TARGET_FILE:bobbin_virtual>)
set_target_properties(bobbin_virtual PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

bobbin_test(timers
    SOURCES clock.c delay.c job.c measure.c model.c overlap.c period.c shortage.c shutdown.c
            timeout.c waits.c
    LIBRARY bobbin_virtual
)
target_link_options(test_timers PRIVATE LINKER:--wrap=pthread_create)

bobbin_test(timers_real_clock SOURCES real_clock.c LIBRARY bobbin_static)
target_link_options(test_timers_real_clock PRIVATE LINKER:--wrap=clock_gettime)
