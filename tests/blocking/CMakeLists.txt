bobbin_test(blocking SOURCES blocks.c spares.c)
