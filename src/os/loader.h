/* Keeping the library's code mapped. */
#ifndef BOBBIN_OS_LOADER_H
#define BOBBIN_OS_LOADER_H

#include <dlfcn.h>

/* Weak, so that no program has to link a loader. One that has none unloads nothing. */
#pragma weak dladdr
#pragma weak dlerror
#pragma weak dlopen

/* From here on, dlclose leaves in place the shared object that `variable` is in. It takes the
 * loader's lock. */
static inline void os_stay_loaded(const void *variable)
{
    Dl_info object;
    if (!dladdr || !dlopen || !dlerror || !dladdr(variable, &object))
        return;
    /* It fails for the executable, and that error is not the caller's to find. */
    if (!dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        (void)dlerror();
}

#endif
