add_library(pipeline_audit OBJECT audit.c)
target_link_libraries(pipeline_audit PRIVATE test_support bobbin_warnings)

bobbin_test(pipelines SOURCES callers.c overlap.c streams.c LIBRARIES pipeline_audit)
