/* Keeping the library's code mapped. */
#ifndef BOBBIN_OS_LOADER_H
#define BOBBIN_OS_LOADER_H

#include <dlfcn.h>
#include <string.h>

/* Weak, so that no program has to link a loader. One that has none unloads nothing. */
#pragma weak dladdr
#pragma weak dlerror
#pragma weak dlsym

/* From here on, dlclose leaves in place the shared object that `variable` is in. It takes the
 * loader's lock. */
static inline void os_stay_loaded(const void *variable)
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

#endif
