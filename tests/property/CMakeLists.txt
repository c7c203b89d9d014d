# The random programs, which tests/schedules/ also runs.
set(programs audit.c callbacks.c chains.c closing.c dozing.c following.c observing.c operations.c
             round.c splitting.c teams.c ticket.c timing.c)
list(TRANSFORM programs PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(BOBBIN_RACE_SOURCES ${programs} PARENT_SCOPE)

bobbin_test(races SOURCES races.c ${programs})
bobbin_test(queue_model SOURCES queue_model.c)
