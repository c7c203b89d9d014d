#include "engine/cycle.h"

static struct {
    ATOMIC(unsigned) generation, generation_claimed;
    struct lock lock;
    struct link edges;
    size_t submitters;
    uint64_t searches;
} graph = {.edges = {&graph.edges, &graph.edges}};

/* The release and acquire put the reset before any use of the graph in this process. */
void cycles_prepare(void)
{
    unsigned generation = os_process_generation();
    if (load_acquire(&graph.generation) == generation)
        return;
    if (exchange_relaxed(&graph.generation_claimed, generation) != generation) {
        graph.lock = (struct lock){0};
        list_init(&graph.edges);
        graph.submitters = 0;
        store_release(&graph.generation, generation);
    }
    for (unsigned turns = 0; load_acquire(&graph.generation) != generation;)
        spin_or_nap(&turns);
}

static bool edge_leaves(const struct edge *edge, const bobbin_pool *pool)
{
    return edge->from[0] == pool || edge->from[1] == pool;
}

static bool was_followed(const struct edge *first, const struct edge *edge)
{
    while (first != edge && first->to != edge->to)
        first = first->next_reached;
    return first != edge;
}

/* Lists, after `start`, every edge that it leads to. True if they lead back to it. */
static bool graph_search(struct edge *start)
{
    struct edge *last = start;
    bool closes = false;
    start->next_reached = NULL;
    graph.searches++;
    for (struct edge *edge = start; edge; edge = edge->next_reached) {
        closes |= edge_leaves(start, edge->to);
        if (was_followed(start, edge))
            continue;
        LIST_FOR_EACH (link, &graph.edges) {
            struct edge *next = CONTAINER_OF(link, struct edge, link);
            if (next->search == graph.searches || !edge_leaves(next, edge->to))
                continue;
            next->search = graph.searches;
            next->next_reached = NULL;
            last = last->next_reached = next;
        }
    }
    return closes;
}

bool edge_add(struct edge *edge, const bobbin_pool *to, struct event *submitter)
{
    const struct thread_state *thread = this_thread();
    const struct frame *frame = thread->frame;
    if (!frame || called_by_pool(to))
        return true;
    *edge = (struct edge){.from = {thread->worker ? thread->worker->pool : frame->pool,
                                   frame->root ? frame->root->pool : frame->pool},
                          .to = to,
                          .submitter = submitter};
    lock_acquire(&graph.lock);
    bool closes = (submitter || graph.submitters != 0) && graph_search(edge);
    if (!closes || !submitter) {
        list_append(&graph.edges, &edge->link);
        graph.submitters += submitter != NULL;
    } else {
        edge->to = NULL;
    }
    for (struct edge *other = edge; closes && !submitter && other; other = other->next_reached) {
        if (other->submitter)
            event_signal(other->submitter);
    }
    lock_release(&graph.lock);
    return !closes || !submitter;
}

void edge_remove(struct edge *edge)
{
    if (!edge->to)
        return;
    lock_acquire(&graph.lock);
    list_remove(&edge->link);
    edge->to = NULL;
    graph.submitters -= edge->submitter != NULL;
    lock_release(&graph.lock);
}
