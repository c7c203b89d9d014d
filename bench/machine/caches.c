/* Caches never fill, so a core misses only on a line that another has written, or that it has never
 * seen. A line is either written, with one holder, or clean, with any number. */
#include "caches.h"

#include "cores.h"

#include <stddef.h>
#include <string.h>
#include <sys/mman.h>

enum {
    ADDRESS_BITS = 47,
    REGION_BITS = 24,
    LINES_PER_REGION = (1 << REGION_BITS) / LINE_BYTES,
    WORD_BITS = 64,
    FIRST_PAGE_END = 4096
};

struct line {
    uint64_t holders[MAX_CORES / WORD_BITS];
    picoseconds next_turn; /* when it can serve another request */
    picoseconds arrival;   /* when it reaches the core that asked last */
    unsigned last_asker;
    bool written, touched;
};

static struct line *regions[1 << (ADDRESS_BITS - REGION_BITS)];

/* For each core, when the last store in its buffer will have left. They leave in order. */
static picoseconds drained[MAX_CORES];

static void add_holder(struct line *line)
{
    line->holders[running->number / WORD_BITS] |= UINT64_C(1) << running->number % WORD_BITS;
}

static bool is_usable(const struct line *line, bool to_write)
{
    const uint64_t word = line->holders[running->number / WORD_BITS];
    return (word >> running->number % WORD_BITS & 1) && (line->written || !to_write);
}

static struct line *new_region(void)
{
    void *region = HOST(mmap)(NULL, LINES_PER_REGION * sizeof(struct line), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (region == MAP_FAILED)
        host_fail("out of memory");
    return region;
}

/* Fresh memory belongs to the first core that touches it, at no cost. */
static inline struct line *line_at(uintptr_t address)
{
    struct line **region = &regions[address >> REGION_BITS];
    if (!*region)
        *region = new_region();
    struct line *line = &(*region)[address / LINE_BYTES % LINES_PER_REGION];
    if (!line->touched) {
        line->touched = line->written = true;
        add_holder(line);
    }
    return line;
}

/* The running core's request reaches the line at that time. */
static void request(struct line *line, bool to_write, picoseconds time)
{
    const picoseconds turn = later(time, line->next_turn);
    line->next_turn = turn + (to_write || line->written ? COST.written_turn : COST.clean_turn);
    line->arrival = turn + COST.travel;
    line->last_asker = running->number;
    line->written = to_write;
    if (to_write)
        memset(line->holders, 0, sizeof line->holders);
    add_holder(line);
}

/* When a line that is the running core's to use will be with it. That may be long past. */
static picoseconds arrival_here(const struct line *line)
{
    return line->last_asker == running->number ? line->arrival : 0;
}

static inline void obtain(uintptr_t address, bool to_write)
{
    struct line *line = line_at(address);
    if (!is_usable(line, to_write)) {
        spend(COST.travel);
        request(line, to_write, running->time);
    }
    running->time = later(running->time, arrival_here(line)) + COST.access;
}

void cache_load(uintptr_t address)
{
    obtain(address, false);
}

void cache_store(uintptr_t address)
{
    struct line *line = line_at(address);
    picoseconds *leaves = &drained[running->number];
    if (!is_usable(line, true)) {
        spend(later(0, *leaves - COST.store_buffer - running->time));
        request(line, true, running->time + COST.travel);
    }
    *leaves = later(*leaves, arrival_here(line));
    /* Nobody can fetch what was stored before it has left the buffer. */
    line->next_turn = later(line->next_turn, *leaves);
    running->time += COST.access;
}

void cache_fence(void)
{
    spend(later(0, drained[running->number] - running->time) + COST.locked);
}

void cache_update(uintptr_t address)
{
    cache_fence();
    obtain(address, true);
}

void cache_prefetch(uintptr_t address, bool to_write)
{
    /* A program may prefetch NULL, or garbage. */
    if (address < FIRST_PAGE_END || address >> ADDRESS_BITS)
        return;
    struct line *line = line_at(address);
    if (!is_usable(line, to_write))
        request(line, to_write, running->time + COST.travel);
}
