bobbin_test(pool SOURCES
    admission.c
    any_order.c
    arguments.c
    bad_input.c
    basics.c
    blocking.c
    callbacks_that_linger.c
    cancel.c
    chains.c
    configure.c
    counters.c
    cycles.c
    destroy.c
    futures.c
    hooks.c
    numbers.c
    order.c
    pause.c
    policies.c
    process.c
    reentry.c
    retirement.c
    shutdown.c
    thread_exit.c
    waking.c
    worker_waits.c
)
# tests/windows/ has its own tests of what a thread is like.
if(NOT WIN32)
    target_sources(test_pool PRIVATE threads.c)
endif()

# Not linked to Bobbin, so that closing it unmaps it.
bobbin_test(unload SOURCES unload.c LIBRARY ${CMAKE_DL_LIBS})
target_compile_definitions(test_unload PRIVATE LIBRARY_PATH="$<TARGET_FILE:bobbin>")
add_dependencies(test_unload bobbin)
