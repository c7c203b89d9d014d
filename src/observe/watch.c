#include "observe/watch.h"

#include "core/lock.h"
#include "core/spin.h"
#include "observe/watch_protocol.h"
#include "observe/watcher.h"

#include <bobbin/observe.h>
#include <errno.h>
#include <string.h>

/* The first three hold watch_process(), or else mean "no": so a fork() undoes them. */
static struct {
    ATOMIC(unsigned) decided_in;   /* by the variable, or by a call */
    ATOMIC(unsigned) switching_in; /* a lock, for the rest */
    ATOMIC(unsigned) running_in;
    ATOMIC(bool) stop;
    os_thread thread;
    struct os_attributes *attributes;
} watch;

static unsigned watch_process(void)
{
    return os_process_generation() + 1;
}

static bool watch_try_lock(void)
{
    return exchange_acquire(&watch.switching_in, watch_process()) != watch_process();
}

static void watch_unlock(void)
{
    store_release(&watch.switching_in, 0);
}

static bool watch_is_running(void)
{
    return load_relaxed(&watch.running_in) == watch_process();
}

static void *watch_main(void *attributes)
{
    os_attributes_adopt(attributes, true);
    os_name_thread("bobbin", "watch");
    watcher_serve(&watch.stop);
    return NULL;
}

static void watch_free_attributes(void)
{
    struct os_attributes *attributes = watch.attributes;
    watch.attributes = NULL;
    os_attributes_free(attributes);
}

static bobbin_status watch_start(void)
{
    if (!os_door_open(WATCH_SOCKET))
        return errno == ENOSYS ? BOBBIN_INVALID : BOBBIN_NO_RESOURCES;
    /* The child of a fork() still has its parent's. */
    watch_free_attributes();
    watch.attributes = os_attributes_capture(&(bobbin_config){0});
    store_relaxed(&watch.stop, false);
    if (watch.attributes &&
        os_thread_start(&watch.thread, watch.attributes, watch_main, watch.attributes)) {
        store_relaxed(&watch.running_in, watch_process());
        return BOBBIN_OK;
    }
    watch_free_attributes();
    os_door_close();
    return BOBBIN_NO_RESOURCES;
}

static void watch_stop(void)
{
    store_seq_cst(&watch.stop, true);
    os_door_interrupt();
    os_thread_join(watch.thread);
    os_door_close();
    watch_free_attributes();
    store_relaxed(&watch.running_in, 0);
}

/* It finishes any recording, and after a dlclose the thread would have no code. exit() may come in
 * the middle of a call, which the thread could be waiting for. */
static void watch_stop_at_exit(void)
{
    if (!watch_is_running() || holds_a_lock() || !watch_try_lock())
        return;
    if (watch_is_running())
        watch_stop();
    watch_unlock();
}

bobbin_status bobbin_watch(bool on)
{
    if (!os_watch_forks())
        return BOBBIN_NO_RESOURCES;
    store_relaxed(&watch.decided_in, watch_process());
    for (unsigned turns = 0; !watch_try_lock();)
        spin_or_nap(&turns);
    bobbin_status status = on && !watch_is_running() ? watch_start() : BOBBIN_OK;
    if (watch_is_running())
        os_at_exit(watch_stop_at_exit);
    if (!on && watch_is_running())
        watch_stop();
    watch_unlock();
    return status;
}

void watch_if_environment_asks(void)
{
    if (exchange_relaxed(&watch.decided_in, watch_process()) == watch_process())
        return;
    const char *setting = os_trusted_setting("BOBBIN_WATCH");
    if (setting && *setting != '\0' && strcmp(setting, "0") != 0)
        bobbin_watch(true);
}
