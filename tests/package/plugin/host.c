/* usage: host PLUGIN...
 * Loads them all, and runs each. */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *plugin = dlopen(argv[i], RTLD_NOW);
        void *symbol = plugin ? dlsym(plugin, "plugin_run") : NULL;
        if (!symbol)
            errx(EXIT_FAILURE, "%s", dlerror());
        int (*run)(void);
        memcpy(&run, &symbol, sizeof run);
        if (run() != 0)
            errx(EXIT_FAILURE, "%s failed", argv[i]);
    }
    return EXIT_SUCCESS;
}
