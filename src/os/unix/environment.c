#include "os/os.h"

#include <stdlib.h>
#include <unistd.h>

/* Comparing the real and effective users would not do: a setuid program can make them equal. */
const char *os_trusted_setting(const char *name)
{
#ifdef __linux__
    return secure_getenv(name);
#else
    return issetugid() ? NULL : getenv(name);
#endif
}
