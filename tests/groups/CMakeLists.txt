add_library(groups_team OBJECT team.c)
target_link_libraries(groups_team PRIVATE test_support bobbin_warnings)

bobbin_test(groups SOURCES cancel.c collecting.c deadlock.c endings.c helping.c lifetime.c limits.c
            overtaking.c plain.c submitters.c timer_thread.c waiting.c LIBRARIES groups_team)
if(NOT WIN32)
    target_sources(test_groups PRIVATE descriptors.c)
endif()
