/* Keeping the library's code mapped, and acting before it goes. */
#include "os/os.h"

#include "os/exit_handlers.h"

#include <dlfcn.h>
#include <string.h>

/* Weak, so that no program has to link a loader. One that has none unloads nothing. */
#pragma weak dladdr
#pragma weak dlerror
#pragma weak dlsym

void os_stay_loaded(const void *variable)
{
    Dl_info object;
    if (!dladdr || !dlerror || !dlsym || !dladdr(variable, &object))
        return;
    /* By name, as glibc warns whoever links a static program that mentions dlopen. */
    void *symbol = dlsym(RTLD_DEFAULT, "dlopen");
    void *(*open_object)(const char *, int);
    memcpy(&open_object, &symbol, sizeof symbol);
    /* It fails for the executable, and that error is not the caller's to find. */
    if (!open_object || !open_object(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        (void)dlerror();
}

static struct exit_handlers exit_handlers;

void os_at_exit(os_exit_handler *handler)
{
    exit_handlers_add(&exit_handlers, handler);
}

/* Unlike atexit, this comes after the program's own handlers, which may still use a pool. */
__attribute__((destructor)) static void call_exit_handlers(void)
{
    exit_handlers_call(&exit_handlers);
}
