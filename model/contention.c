/* Alone, a task would need its CPU time and the least time for which any task blocked. Some block
 * for much longer. If they were waiting their turn, each ends about that need after the task before
 * it. Tasks that wait for something else end when they please. */
#include "model/contention.h"

#include <stdlib.h>

/* Chance puts under half of the ends of independent tasks between these multiples of their need. */
#define SHORTEST_TURN 0.5
#define LONGEST_TURN 2
#define LEAST_SHARE_IN_TURN 0.75
/* Of the time for which tasks computed or blocked. */
#define LEAST_SHARE_DELAYED 0.1

enum {
    FEWEST_DELAYED = 3
};

typedef struct {
    int64_t end;
    const recorded *entry;
} ending;

static int by_end(const void *first, const void *second)
{
    const ending *one = first, *other = second;
    if (one->end != other->end)
        return one->end > other->end ? 1 : -1;
    return (one->entry > other->entry) - (one->entry < other->entry);
}

static bool take_turns(const ending *endings, size_t count, int64_t least_blocked)
{
    double delayed = 0, in_turn = 0, all_delay = 0, all_time = 0;
    for (size_t i = 0; i < count; i++) {
        const recorded *entry = endings[i].entry;
        double need = (double)(entry->cpu_time + least_blocked);
        double delay = (double)(recorded_blocked(entry) - least_blocked);
        all_time += (double)(entry->duration - entry->stalled);
        if (i == 0 || !entry->slept || delay <= SHORTEST_TURN * need)
            continue;
        double turn = (double)(endings[i].end - endings[i - 1].end);
        delayed++;
        all_delay += delay;
        in_turn += turn >= SHORTEST_TURN * need && turn <= LONGEST_TURN * need;
    }
    return delayed >= FEWEST_DELAYED && in_turn >= LEAST_SHARE_IN_TURN * delayed &&
           all_delay >= LEAST_SHARE_DELAYED * all_time;
}

bool find_contention(const recording *past, uint32_t name, bool *is_contended)
{
    ending *endings = malloc(past->count * sizeof *endings);
    if (!endings)
        return false;
    size_t count = 0;
    int64_t least_blocked = INT64_MAX;
    for (const recorded *entry = past->entries; entry < past->entries + past->count; entry++) {
        if (!recorded_is_own_run(entry) || (name != ANY_NAME && entry->name != name))
            continue;
        endings[count++] = (ending){entry->at + entry->duration, entry};
        if (recorded_blocked(entry) < least_blocked)
            least_blocked = recorded_blocked(entry);
    }
    qsort(endings, count, sizeof *endings, by_end);
    *is_contended = take_turns(endings, count, least_blocked);
    free(endings);
    return true;
}
