#include "audit.h"

#include <string.h>

typedef struct {
    unsigned number;
    unsigned stages_passed;
} audited_item;

static int audit_stage(audit *self, audited_item *item, unsigned stage)
{
    EXPECT(atomic_fetch_add_explicit(&self->running, 1, memory_order_relaxed) < self->most_running);
    EXPECT_EQ(item->stages_passed, stage);
    if (self->shape[stage] == 's')
        EXPECT_EQ(item->number, self->next[stage]++);
    int result = self->visit ? self->visit(self, stage, item->number) : 0;
    item->stages_passed += result == 0;
    atomic_fetch_sub_explicit(&self->running, 1, memory_order_relaxed);
    return result;
}

static int audit_source(void *arg, void *memory)
{
    audit *self = arg;
    audited_item *item = memory;
    EXPECT((uintptr_t)memory % _Alignof(max_align_t) == 0);
    EXPECT(item->number == 0 && item->stages_passed == 0);
    item->number = self->next[0];
    EXPECT(item->number - latch_count(&self->cleaned_up) < self->most_in_flight);
    int result = item->number < self->items ? audit_stage(self, item, 0) : BOBBIN_PIPELINE_END;
    if (result == 0)
        latch_raise(&self->begun);
    return result;
}

#define DEFINE_STAGE(stage)                               \
    static int audit_stage_##stage(void *arg, void *item) \
    {                                                     \
        return audit_stage(arg, item, stage);             \
    }

DEFINE_STAGE(1)
DEFINE_STAGE(2)
DEFINE_STAGE(3)
DEFINE_STAGE(4)
DEFINE_STAGE(5)

static void audit_clean_up(void *arg, void *memory, size_t stages_passed)
{
    audit *self = arg;
    audited_item *item = memory;
    EXPECT(stages_passed != 0);
    EXPECT_EQ(stages_passed, item->stages_passed);
    item->stages_passed = AUDIT_MOST_STAGES + 1;
    if (stages_passed == strlen(self->shape))
        latch_raise(&self->finished);
    latch_raise(&self->cleaned_up);
}

int audit_run(void *subject)
{
    audit *self = subject;
    bobbin_stage stages[AUDIT_MOST_STAGES] = {{.run = audit_source},  {.run = audit_stage_1},
                                              {.run = audit_stage_2}, {.run = audit_stage_3},
                                              {.run = audit_stage_4}, {.run = audit_stage_5}};
    bobbin_pipeline pipeline = {.stages = stages,
                                .stage_count = strlen(self->shape),
                                .arg = self,
                                .item_size = sizeof(audited_item),
                                .max_in_flight = self->in_flight,
                                .clean_up = audit_clean_up};
    for (size_t stage = 0; stage < pipeline.stage_count; stage++)
        stages[stage].parallel = self->shape[stage] == 'p';
    self->most_running = bobbin_parallelism(self->pool);
    self->most_in_flight = self->in_flight != 0 ? self->in_flight : 4 * self->most_running;
    bobbin_status status = bobbin_pipeline_run(self->pool, &pipeline, &self->result);
    EXPECT_EQ(latch_count(&self->cleaned_up), latch_count(&self->begun));
    return (int)status;
}

int audit_run_whole(void *subject)
{
    audit *self = subject;
    EXPECT_OK((bobbin_status)audit_run(self));
    EXPECT_EQ(self->result, 0);
    EXPECT_EQ(latch_count(&self->finished), self->items);
    return 0;
}
