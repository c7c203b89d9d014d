/* Scenes: short programs that random ones seldom come upon, each under many schedules. One that
 * lacks a wake-up blocks for ever, which the scheduler reports. */
#ifndef SCHEDULES_STAGE_H
#define SCHEDULES_STAGE_H

#include "machine/machine.h"

#include "support/support.h"

void scene_play(void (*scene)(void *));

#define SCENE(name)                 \
    static void name(void *unused); \
    TEST(name)                      \
    {                               \
        scene_play(name);           \
    }                               \
    static void name(__attribute__((unused)) void *unused)

/* For a scene that depends on a narrow race: plays it several times in each schedule. */
#define RACY_SCENE(name)                           \
    static void name##_once(void);                 \
    SCENE(name)                                    \
    {                                              \
        for (unsigned take = 0; take < 12; take++) \
            name##_once();                         \
    }                                              \
    static void name##_once(void)

/* Until every other thread has done all that it can for now. */
void await_rest(void);

typedef struct {
    bobbin_pool *pool;
    bobbin_group *group; /* may be NULL */
    gate first, last;
} stage;

/* Opens the gates, and destroys the group and the pool. */
void stage_strike(stage *set);
/* Submits a task, which must be accepted. */
bobbin_future *launch(stage *set, bobbin_task task);
/* Waits for the future, and releases it. */
bobbin_status finish(bobbin_future *future);
/* For bobbin_remove_if. */
bool match_all(void *unused, const bobbin_task *task);
/* Joins a thread whose call returns a status. */
bobbin_status answer_to(outsider *caller);

#endif
