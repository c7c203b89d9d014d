# Each folder of src/os/ has the same files, which do what only that kind of system can.
if(BOBBIN_PLAIN_POSIX OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(platform posix)
else()
    set(platform linux)
    set(platform_helpers os/linux/affinity.c os/linux/cgroup.c os/linux/priority.c
                         os/linux/starter.c)
endif()
set(BOBBIN_PLATFORM ${platform} PARENT_SCOPE)

# The library's sources, lowest layer first. A layer includes only those before it.
set(BOBBIN_SOURCES
    os/clock.c
    os/environment.c
    os/file.c
    os/memory.c
    os/pages.c
    os/process.c
    os/thread.c

    ${platform_helpers}
    os/${platform}/cpu_count.c
    os/${platform}/fence.c
    os/${platform}/futex.c
    os/${platform}/notifier.c
    os/${platform}/scheduling.c
    os/${platform}/usage.c
    os/attributes.c

    policy/admit.c
    policy/beat.c
    policy/retire.c
    policy/validate.c

    core/spin.c
    core/lock.c
    core/event.c
    core/record.c
    core/ranking.c
    core/queue.c
    core/joint.c
    core/deque.c
    core/histogram.c

    timer/wheel.c
    group/ledger.c

    sched/probe.c
    sched/frame.c
    sched/interrupt.c
    sched/memory.c
    sched/desk.c
    sched/census.c
    sched/idle.c
    sched/room.c
    sched/settle.c
    sched/offer.c
    sched/hold.c
    sched/end.c
    sched/drop.c
    sched/run.c
    sched/take.c
    sched/thread.c
    sched/worker.c
    sched/timekeeper.c

    observe/stats.c
    observe/metrics.c
    observe/text.c
    observe/prometheus.c
    observe/trace_file.c
    observe/trace.c
    observe/auto_trace.c

    parallel/branch.c
    parallel/fork.c
    parallel/forecast.c
    parallel/loop.c
    parallel/reduce.c

    pool/status.c
    pool/config.c
    pool/create.c
    pool/visit.c
    pool/decide.c
    pool/admit.c
    pool/submit.c
    pool/deadlock.c
    pool/help.c
    pool/future.c
    pool/group.c
    pool/current.c
    pool/inspect.c
    pool/shutdown.c
)
list(TRANSFORM BOBBIN_SOURCES PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(BOBBIN_SOURCES "${BOBBIN_SOURCES}" PARENT_SCOPE)
