add_library(graph_support OBJECT after.c)
target_link_libraries(graph_support PRIVATE test_support bobbin_warnings)

bobbin_test(graph SOURCES endings.c groups.c modes.c promises.c random_graphs.c scale.c waits.c
            LIBRARIES graph_support)
