include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h HAVE_GLIBC)
if(BOBBIN_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT HAVE_GLIBC OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
    message(STATUS "Skipping the seeded scheduler: it needs glibc and a plain, native 64-bit build")
    return()
endif()

# A fortified longjmp would refuse to switch fibers. Tiny sizes put the edges of blocks, slabs and
# batches within reach of a short program.
add_library(simulated INTERFACE)
target_include_directories(simulated INTERFACE .)
target_compile_definitions(simulated INTERFACE
    BLOCK_ENTRIES=4 MOST_SLAB_OBJECTS=4 PINS_BETWEEN_PRUNINGS=2 TAKES_BETWEEN_LOOKS_OUTSIDE=3
    MOST_OWED=3
    TIMERS_PER_BATCH=2 WHEEL_FALLS_PER_CALL=2 WINDOW_MOST_OVERSHOOT=6
)
target_compile_options(simulated INTERFACE -O2 -g -UNDEBUG -U_FORTIFY_SOURCE
    -fno-optimize-sibling-calls "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/machine/prelude.h")
target_link_libraries(simulated INTERFACE bobbin_internal test_support)

# Compiled for ThreadSanitizer, but linked with machine/accesses.c in place of its run time.
set(sources ${BOBBIN_SOURCES})
list(FILTER sources EXCLUDE REGEX "/src/os/")
add_library(bobbin_simulated STATIC ${sources} ${BOBBIN_RACE_SOURCES})
target_compile_options(bobbin_simulated PRIVATE -fsanitize=thread)
target_link_libraries(bobbin_simulated PUBLIC simulated)
set_target_properties(bobbin_simulated PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

file(GLOB scenes CONFIGURE_DEPENDS scenes_*.c)
bobbin_test(schedules
    SOURCES machine/accesses.c machine/descriptors.c machine/fiber.c machine/machine.c
            machine/memory.c machine/scheduler.c machine/stand_ins.c machine/statics.c
            machine/strategy.c machine/threads.c "${PROJECT_SOURCE_DIR}/src/os/posix/door.c"
            "${PROJECT_SOURCE_DIR}/src/os/unix/loader.c"
            faults.c pooled.c program.c schedules.c self_checks.c sleepers.c stage.c watcher.c
            ${scenes}
    LIBRARY bobbin_simulated
    LIBRARIES pipeline_audit
)
# It forks, and so has atomic operations of its own.
set_source_files_properties(scenes_workers.c PROPERTIES COMPILE_OPTIONS -fsanitize=thread)
set(wrapped event_wait event_wait_unlocking gate_open gate_pass heap_allocate heap_free
            heap_allocate_tracked heap_free_tracked
            latch_await latch_raise monotonic_now outsider_join outsider_start page_give_back
            page_take poll pthread_exit room_await sched_yield spin_for)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
# At fixed addresses, so that a stack's can be named.
target_link_options(test_schedules PRIVATE ${wrapped} -no-pie)
# A hang is found at once, and not by the clock.
set_tests_properties(schedules PROPERTIES ENVIRONMENT BOBBIN_TEST_DEADLINE=600)

# Fails if a wake-up has been renamed, and so would no longer be deleted.
find_program(BOBBIN_PYTHON python3)
if(BOBBIN_PYTHON)
    add_test(NAME wake_ups_are_found
             COMMAND ${BOBBIN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/mutants.py --list)
endif()
