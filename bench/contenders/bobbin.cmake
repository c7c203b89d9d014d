# Bobbin's contender, for the native runners and the simulated one.
set(bobbin_contender_sources
    bobbin.c
    bobbin_forks/cutoff.c
    bobbin_forks/join.c
    bobbin_forks/unfork.c
    bobbin_graph.c
    bobbin_groups.c
    bobbin_pipeline.c
    bobbin_timers.c)
