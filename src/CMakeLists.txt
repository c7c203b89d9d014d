# A platform is the folders of src/os/ that together have all of os.h. unix/ has what linux/ and
# posix/ share.
if(WIN32)
    set(folders windows)
elseif(BOBBIN_PLAIN_POSIX OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(folders unix posix)
else()
    set(folders unix linux)
endif()
list(GET folders -1 platform)
set(BOBBIN_PLATFORM ${platform} PARENT_SCOPE)
list(TRANSFORM folders REPLACE "^.+$" "os/\\0/*.c" OUTPUT_VARIABLE patterns)
file(GLOB platform_sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS ${patterns})

# The library's sources, lowest layer first. A layer includes only those before it.
set(BOBBIN_SOURCES
    os/allocator.c
    ${platform_sources}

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
