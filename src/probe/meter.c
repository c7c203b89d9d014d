#include "probe/meter.h"

static void *allocate_own_lines(size_t size)
{
    return os_allocate_lines((size + LINE_SIZE - 1) / LINE_SIZE * LINE_SIZE);
}

struct meter *meter_new(void)
{
    return allocate_own_lines(sizeof(struct meter));
}

void meter_clear(struct meter *meter)
{
    for (unsigned row = 0; row < NAME_ROWS; row++)
        os_free(load_relaxed(&meter->named[row]));
}

/* NULL if it has not been made. Pairs with the release below. */
static struct meter_row *meter_row(struct meter *meter, unsigned row)
{
    return row == ROW_OF_UNNAMED ? &meter->unnamed : load_acquire(&meter->named[row]);
}

static OUT_OF_LINE struct meter_row *meter_make_row(struct meter *meter, unsigned row)
{
    struct meter_row *made = allocate_own_lines(sizeof *made);
    store_release(&meter->named[row], made);
    return made ? made : &meter->unnamed;
}

void meter_add_run(struct meter *meter, unsigned row, const struct trace_event *run)
{
    struct meter_row *figures = meter_row(meter, row);
    if (UNLIKELY(!figures))
        figures = meter_make_row(meter, row);
    histogram_add(&figures->run_time, run->duration);
    if (run->ready_at != 0)
        histogram_add(&figures->wait, run->at - run->ready_at);
}

void meters_add_row_to(struct meter *first, unsigned row, bobbin_histogram *wait,
                       bobbin_histogram *run)
{
    for (struct meter *meter = first; meter; meter = meter->next) {
        struct meter_row *figures = meter_row(meter, row);
        if (figures) {
            histogram_add_to(&figures->wait, wait);
            histogram_add_to(&figures->run_time, run);
        }
    }
}
