/* How long a cache line takes to go to another CPU and back. No pool is involved: this is the
 * price of every hand-over, and on a virtual machine it changes from second to second. */
#include "cpus.h"
#include "workload.h"

#include <stdalign.h>
#include <stdatomic.h>

/* Player 0 hits the ball when it is even, and player 1 when it is odd. It carries no other data,
 * so relaxed order is enough. */
static struct {
    alignas(ISOLATED) atomic_size_t ball;
} court;

struct player {
    size_t side, trips;
    int64_t elapsed;
    pthread_t thread;
};

static void hit(size_t turn)
{
    while (atomic_load_explicit(&court.ball, memory_order_relaxed) != turn)
        continue;
    atomic_store_explicit(&court.ball, turn + 1, memory_order_relaxed);
}

static void *play(void *arg)
{
    struct player *player = arg;
    const size_t side = player->side;
    const size_t trips = player->trips;
    /* After two hits both threads are known to be running. */
    hit(side);
    hit(side + 2);
    const int64_t start = now();
    for (size_t trip = 0; trip < trips; trip++)
        hit(side + 4 + 2 * trip);
    player->elapsed = now() - start;
    return NULL;
}

void run_cache_line(const struct request *request)
{
    require(count_cpus() >= 2, "a cache line's round trip needs two CPUs");
    atomic_store(&court.ball, 0);
    struct player players[2];
    for (size_t side = 0; side < 2; side++) {
        players[side] = (struct player){.side = side, .trips = request->tasks};
        start_pinned(&players[side].thread, side, play, &players[side]);
    }
    pthread_join(players[0].thread, NULL);
    pthread_join(players[1].thread, NULL);
    report_each(request, players[0].elapsed);
}
