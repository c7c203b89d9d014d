/* The heap and its supply of pages, with no pool. */
#include "memory/heap.h"
#include "model.h"

enum {
    STRIPES = 2,
    OBJECTS = 7
};

struct store {
    struct heap heap;
    struct heap_stripe stripes[STRIPES];
};

static size_t object_size = 1;

static struct store *store_new(void)
{
    struct store *store = os_allocate_lines(sizeof *store);
    heap_init(&store->heap, store->stripes, STRIPES);
    return store;
}

static void store_free(struct pages *pages)
{
    os_free(CONTAINER_OF(pages, struct store, heap.pages));
}

/* Two threads that are given the same object race to write it. */
static int *allocate_and_write(struct store *store, unsigned stripe)
{
    int *object = heap_allocate(&store->heap, stripe, object_size);
    *object = 1;
    return object;
}

static void *free_every_other(void *objects)
{
    for (int index = 0; index < OBJECTS; index += 2) {
        int *object = ((int **)objects)[index];
        CHECK((*object)++ == 1);
        heap_free(object, object_size);
    }
    return NULL;
}

MODEL(last_object_of_a_closed_heap_frees_it_once, 1500)
{
    struct store *store = store_new();
    object_size = either() ? 1 : LARGEST_OBJECT / 2;
    int *objects[OBJECTS + 1];
    for (int index = 0; index <= OBJECTS; index++)
        objects[index] = allocate_and_write(store, 0);
    os_thread first = model_start(free_every_other, objects);
    os_thread second = model_start(free_every_other, objects + 1);
    for (unsigned more = checker_choose(8); more != 0; more--)
        heap_free(allocate_and_write(store, either()), object_size);
    if (either())
        pages_trim(&store->heap.pages);
    heap_close(&store->heap, store_free);
    os_thread_join(first);
    os_thread_join(second);
}

static void *allocate_and_free(void *store)
{
    unsigned stripe = checker_choose(4) == 0;
    int *objects[OBJECTS];
    for (int index = 0; index < OBJECTS; index++)
        objects[index] = allocate_and_write(store, stripe);
    for (int index = 0; index < OBJECTS; index++)
        heap_free(objects[index], object_size);
    return NULL;
}

MODEL(threads_that_share_a_stripe_never_share_an_object, 1500)
{
    struct store *store = store_new();
    os_thread first = model_start(allocate_and_free, store);
    os_thread second = model_start(allocate_and_free, store);
    allocate_and_free(store);
    os_thread_join(first);
    os_thread_join(second);
    heap_close(&store->heap, store_free);
}
