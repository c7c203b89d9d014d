# It takes Bobbin's headers only, so that each suite chooses the build it links.
add_library(test_support STATIC expect.c fixture.c main.c probe.c random.c rest.c scene.c setting.c
                                sync.c)
if(WIN32)
    target_sources(test_support PRIVATE windows/apart.c windows/imports.c windows/notifier.c
                                        windows/process.c windows/seed.c windows/sleepers.c)
    target_link_libraries(test_support PUBLIC pthread PRIVATE ntdll synchronization)
else()
    find_package(Threads REQUIRED)
    target_sources(test_support PRIVATE supply.c unix/apart.c unix/notifier.c unix/process.c
                                        unix/seed.c)
    target_link_libraries(test_support PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
endif()
set_target_properties(test_support PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(test_support PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
string(REGEX MATCH address asan "${BOBBIN_SANITIZE}")
target_compile_definitions(test_support PUBLIC _GNU_SOURCE
    ON_PLAIN_POSIX=$<STREQUAL:${BOBBIN_PLATFORM},posix>
    ON_WINDOWS=$<STREQUAL:${BOBBIN_PLATFORM},windows>
    UNDER_EMULATOR=$<BOOL:${BOBBIN_UNDER_EMULATOR}>
    UNDER_ASAN=$<BOOL:${asan}>
    UNDER_TOOL=$<BOOL:${BOBBIN_UNDER_TOOL}>
)
target_link_libraries(test_support PRIVATE bobbin_warnings)

# Options for objcopy that make a copy of the library call supply.c for memory and threads. The
# linker's --wrap would count, and starve, the test framework too.
set(renames malloc calloc realloc aligned_alloc free munmap madvise
            pthread_create pthread_join pthread_detach)
list(TRANSFORM renames REPLACE "^(.+)$" "--redefine-sym=\\1=supply_\\1")
set(BOBBIN_SUPPLY_RENAMES ${renames} --redefine-sym=mmap=supply_mmap
                          --redefine-sym=mmap64=supply_mmap64 PARENT_SCOPE)
