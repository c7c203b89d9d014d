/* Which threads are asleep. Wine does not say, so each wait notes what it is for. A thread counts
 * as awake from the moment that has happened, as it would for Linux's kernel. */
#include "support/windows/sleepers.h"

#include "support/expect.h"
#include "support/process.h"
#include "support/windows/imports.h"

#include <stdatomic.h>
#include <windows.h>

typedef struct {
    enum {
        FOR_NOTHING,
        FOR_WORD,
        FOR_EVENT,
        FOR_THREAD
    } kind;
    volatile void *subject;
    unsigned expected;
} wait;

typedef struct {
    atomic_int id;
    SRWLOCK lock; /* for the rest. It keeps the thread in its wait, and so the subject valid */
    wait wait;
    long sleeps;
} sleeper;

static __typeof__(&WaitOnAddress) real_wait_on_address;
static __typeof__(&WaitForSingleObject) real_wait_for_one;
static __typeof__(&WaitForMultipleObjects) real_wait_for_many;

static sleeper *sleeper_lock(int id)
{
    static sleeper table[1 << 16];
    for (size_t tries = 0; tries < ARRAYSIZE(table); tries++) {
        sleeper *place = &table[((size_t)id / 4 + tries) % ARRAYSIZE(table)];
        int owner = 0;
        if (atomic_compare_exchange_strong(&place->id, &owner, id) || owner == id) {
            AcquireSRWLockExclusive(&place->lock);
            return place;
        }
    }
    FAIL("there have been too many threads to watch");
}

static void note(wait next)
{
    sleeper *self = sleeper_lock(thread_id());
    self->wait = next;
    self->sleeps += next.kind != FOR_NOTHING;
    ReleaseSRWLockExclusive(&self->lock);
}

static BOOL WINAPI wait_on_address(volatile void *word, void *expected, SIZE_T size, DWORD timeout)
{
    EXPECT_EQ(size, sizeof(unsigned));
    note((wait){FOR_WORD, word, *(unsigned *)expected});
    BOOL result = real_wait_on_address(word, expected, size, timeout);
    note((wait){FOR_NOTHING});
    return result;
}

/* Only a join counts. A thread that naps will go on without being woken. */
static DWORD WINAPI wait_for_one(HANDLE object, DWORD timeout)
{
    if (timeout != INFINITE || GetThreadId(object) == 0)
        return real_wait_for_one(object, timeout);
    note((wait){FOR_THREAD, object, 0});
    DWORD result = real_wait_for_one(object, timeout);
    note((wait){FOR_NOTHING});
    return result;
}

/* The last stretch of a timed wait has its event first. */
static DWORD WINAPI wait_for_many(DWORD count, const HANDLE *objects, BOOL all, DWORD timeout)
{
    note((wait){FOR_EVENT, objects[0], 0});
    DWORD result = real_wait_for_many(count, objects, all, timeout);
    note((wait){FOR_NOTHING});
    return result;
}

void sleepers_watch(void)
{
    real_wait_on_address = REPLACE_IMPORT(WaitOnAddress, wait_on_address);
    real_wait_for_one = REPLACE_IMPORT(WaitForSingleObject, wait_for_one);
    real_wait_for_many = REPLACE_IMPORT(WaitForMultipleObjects, wait_for_many);
}

/* ntdll's way to ask, which unlike a wait does not reset the event. */
LONG NTAPI NtQueryEvent(HANDLE event, int question, void *answer, ULONG size, ULONG *used);

static bool event_is_unset(HANDLE event)
{
    struct {
        LONG kind, is_set;
    } answer;
    return NtQueryEvent(event, 0, &answer, sizeof answer, NULL) == 0 && !answer.is_set;
}

static bool wait_goes_on(wait current)
{
    switch (current.kind) {
    case FOR_WORD:
        return atomic_load((volatile atomic_uint *)current.subject) == current.expected;
    case FOR_EVENT:
        return event_is_unset((HANDLE)current.subject);
    case FOR_THREAD:
        return WaitForSingleObject((HANDLE)current.subject, 0) == WAIT_TIMEOUT;
    default:
        return false;
    }
}

bool thread_is_asleep(int id)
{
    sleeper *other = sleeper_lock(id);
    bool asleep = wait_goes_on(other->wait);
    ReleaseSRWLockExclusive(&other->lock);
    return asleep;
}

long thread_sleep_count(int id)
{
    sleeper *other = sleeper_lock(id);
    long sleeps = other->sleeps;
    ReleaseSRWLockExclusive(&other->lock);
    return sleeps;
}
