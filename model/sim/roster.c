#include "model/sim/roster.h"

#include <stdlib.h>

typedef struct {
    sim_thread thread;
    struct link in_all, in_idle;
} member;

void roster_init(roster *threads)
{
    *threads = (roster){0};
    list_init(&threads->all);
    list_init(&threads->idle);
}

void roster_free(roster *threads)
{
    for (struct link *link = threads->all.next; link != &threads->all;) {
        member *entry = CONTAINER_OF(link, member, in_all);
        link = link->next;
        free(entry);
    }
}

sim_thread *roster_add(roster *threads, int64_t now)
{
    member *entry = malloc(sizeof *entry);
    if (!entry)
        return NULL;
    entry->thread =
        (sim_thread){.number = ++threads->started, .since = now, .until = BOBBIN_FOREVER};
    list_append(&threads->all, &entry->in_all);
    if (++threads->count > threads->largest)
        threads->largest = threads->count;
    return &entry->thread;
}

void roster_remove(roster *threads, sim_thread *thread)
{
    member *entry = CONTAINER_OF(thread, member, thread);
    threads->count--;
    list_remove(&entry->in_all);
    free(entry);
}

void roster_park(roster *threads, sim_thread *thread)
{
    list_append(&threads->idle, &CONTAINER_OF(thread, member, thread)->in_idle);
}

sim_thread *roster_unpark(roster *threads, wake_order which)
{
    if (list_is_empty(&threads->idle))
        return NULL;
    struct link *link = which == WAKE_LONGEST_IDLE ? threads->idle.next : threads->idle.prev;
    list_remove(link);
    return &CONTAINER_OF(link, member, in_idle)->thread;
}

const sim_thread *roster_longest_idle(const roster *threads)
{
    if (list_is_empty(&threads->idle))
        return NULL;
    return &CONTAINER_OF(threads->idle.next, member, in_idle)->thread;
}

size_t roster_list(const roster *threads, sim_thread *copies, size_t room)
{
    size_t listed = 0;
    LIST_FOR_EACH (link, &threads->all) {
        if (listed == room)
            break;
        copies[listed++] = CONTAINER_OF(link, member, in_all)->thread;
    }
    return listed;
}
