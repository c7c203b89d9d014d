/* Compiled without the machine's hooks. Only one core runs at a time, so nothing here is atomic. */
#include "pieces.h"

#include "kernels.h"

static const picoseconds POLL = NS(200), PATIENCE = US(10000000);

static struct {
    picoseconds grain, spent;
    picoseconds stopped_at, time_stopped;
    bool *has_run; /* by number */
    size_t ended;
} pieces;

void pieces_make(size_t count, picoseconds grain)
{
    pieces.grain = grain;
    pieces.has_run = allocate(count + 1, sizeof *pieces.has_run);
}

int run_piece(void *arg)
{
    const uintptr_t number = (uintptr_t)arg;
    require(!pieces.has_run[number], "a piece ran twice");
    pieces.has_run[number] = true;
    const picoseconds length =
        pieces.grain / 2 + (picoseconds)(scramble(number, 2) % (uint64_t)pieces.grain);
    machine_compute(length);
    pieces.spent += length;
    pieces.ended++;
    return 0;
}

static void await_another(void)
{
    const picoseconds deadline = machine_time() + PATIENCE;
    for (const size_t before = pieces.ended; pieces.ended == before; machine_compute(POLL))
        require(machine_time() < deadline, "a piece never ran");
}

picoseconds pieces_await(size_t count)
{
    while (pieces.ended < count)
        await_another();
    require(pieces.ended == count, "too many pieces ran");
    for (size_t number = 1; number <= count; number++) {
        require(pieces.has_run[number], "one piece ran in place of another");
        pieces.has_run[number] = false;
    }
    const picoseconds spent = pieces.spent;
    pieces.spent = 0;
    pieces.ended = 0;
    return spent;
}

picoseconds pieces_clock(void)
{
    return machine_time() - pieces.time_stopped;
}

void pieces_stop_clock(void)
{
    pieces.stopped_at = machine_time();
}

void pieces_start_clock(void)
{
    pieces.time_stopped += machine_time() - pieces.stopped_at;
}
