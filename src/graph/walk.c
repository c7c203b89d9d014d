#include "graph/walk.h"

#include <string.h>

enum {
    FIRST_WALK_ROOM = 32
};

/* The slot that has the address, or else the one where it belongs. `room` is a power of two. */
static const void **seen_slot(const void **table, size_t room, const void *address)
{
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    size_t index = (size_t)((uintptr_t)address * golden_ratio >> 32);
    while (table[index & (room - 1)] && table[index & (room - 1)] != address)
        index++;
    return &table[index & (room - 1)];
}

static size_t room_after(size_t room)
{
    return room == 0 ? FIRST_WALK_ROOM : 2 * room;
}

static bool grow_seen(struct walk *walk)
{
    size_t room = room_after(walk->seen_room);
    const void **table = os_allocate(room * sizeof *table);
    if (!table)
        return false;
    memset((void *)table, 0, room * sizeof *table);
    for (size_t index = 0; index < walk->seen_room; index++) {
        if (walk->seen[index])
            *seen_slot(table, room, walk->seen[index]) = walk->seen[index];
    }
    os_free((void *)walk->seen);
    walk->seen = table;
    walk->seen_room = room;
    return true;
}

static bool grow_path(struct walk *walk)
{
    size_t room = room_after(walk->path_room);
    struct visit_point *path = os_reallocate(walk->path, room * sizeof *path);
    if (!path)
        return false;
    walk->path = path;
    walk->path_room = room;
    return true;
}

bool walk_reserve(struct walk *walk)
{
    return (walk->depth < walk->path_room || grow_path(walk)) &&
           (2 * walk->seen_count < walk->seen_room || grow_seen(walk));
}

void walk_push(struct walk *walk, bobbin_future *header, bool is_needed)
{
    assert(walk->depth < walk->path_room);
    walk->path[walk->depth++] = (struct visit_point){.header = header, .is_needed = is_needed};
}

bool walk_see(struct walk *walk, const void *address)
{
    assert(2 * walk->seen_count < walk->seen_room);
    const void **slot = seen_slot(walk->seen, walk->seen_room, address);
    if (*slot)
        return false;
    *slot = address;
    walk->seen_count++;
    return true;
}

void walk_free(struct walk *walk)
{
    os_free(walk->path);
    os_free((void *)walk->seen);
}
