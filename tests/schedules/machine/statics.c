/* A run must not depend on those before it, so what it does to static atomics is undone. */
#include "machine/machine.h"

#include <string.h>

enum {
    MOST_STATICS = 32
};

/* From the linker: the executable's variables lie between these. */
extern char etext[], end[];

static struct original {
    void *object;
    size_t size;
    uint64_t value;
} originals[MOST_STATICS], *originals_end = originals;

void statics_note_write(void *object, size_t size)
{
    if ((uintptr_t)object - (uintptr_t)etext >= (uintptr_t)end - (uintptr_t)etext ||
        memory_is_simulated(object) || !scheduler_is_running())
        return;
    for (const struct original *each = originals; each < originals_end; each++) {
        if (each->object == object)
            return;
    }
    EXPECT(originals_end < originals + MOST_STATICS);
    *originals_end = (struct original){object, size, 0};
    memcpy(&originals_end++->value, object, size);
}

void statics_restore(void)
{
    while (originals_end > originals) {
        originals_end--;
        memcpy(originals_end->object, &originals_end->value, originals_end->size);
    }
}
