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
    os/${platform}/door.c
    os/${platform}/run.c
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
    core/latch.c
    core/wheel.c
    core/histogram.c

    memory/pages.c
    memory/heap.c
    memory/large.c

    task/header.c

    probe/names.c
    probe/meter.c
    probe/trace_ring.c
    probe/usage.c
    probe/probe.c

    queue/block.c
    queue/lane.c
    queue/priority_queue.c
    queue/queue.c
    queue/push.c
    queue/take.c

    workers/idle.c
    workers/roster.c
    workers/dispatch.c

    group/group.c
    group/plain.c
    group/members.c

    timer/timers.c

    graph/edges.c
    graph/waiting.c
    graph/promise.c
    graph/walk.c

    sharing/deque.c
    sharing/team.c
    sharing/sharing.c

    engine/pool.c
    engine/registry.c
    engine/frame.c
    engine/stack.c
    engine/cycle.c
    engine/stall.c
    engine/interrupt.c
    engine/load.c
    engine/room.c
    engine/start.c
    engine/lifecycle.c
    engine/settle.c
    engine/blocking.c
    engine/ready.c
    engine/end.c
    engine/run.c
    engine/wait.c
    engine/help.c
    engine/ancestors.c
    engine/future.c
    engine/group_calls.c
    engine/admit.c
    engine/control.c

    parallel/branch.c
    parallel/ranges.c
    parallel/attach.c
    parallel/steal.c
    parallel/fork.c
    parallel/loop.c
    parallel/reduce.c

    pipeline/ring.c
    pipeline/crew.c
    pipeline/carry.c

    threads/pace.c
    threads/search.c
    threads/thread.c
    threads/worker_thread.c
    threads/timer_thread.c

    observe/stats.c
    observe/metrics.c
    observe/text.c
    observe/prometheus.c
    observe/edges.c
    observe/trace_file.c
    observe/ring_file.c
    observe/trace.c
    observe/auto_trace.c
    observe/sample.c
    observe/watcher.c
    observe/watch.c

    api/status.c
    api/config.c
    api/pools.c
    api/submit.c
    api/futures.c
    api/groups.c
    api/loops.c
    api/pipelines.c
    api/shared_pool.c
)
list(TRANSFORM BOBBIN_SOURCES PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(BOBBIN_SOURCES "${BOBBIN_SOURCES}" PARENT_SCOPE)
