# The simulator's modules, lowest layer first. A module calls and includes only those before it.
target_sources(bobbin_model PRIVATE
    heap.c
    queue.c
    groups.c
    meter.c
    roster.c
    running.c

    state.c
    workers.c
    submitter.c
    clock.c
    control.c
    snapshot.c
)
