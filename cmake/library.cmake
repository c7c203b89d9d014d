# The library: as bobbin::bobbin (shared) and bobbin::static.

if(WIN32)
    set(system_libraries synchronization)
else()
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads REQUIRED)
    set(system_libraries Threads::Threads)
endif()

# What it takes to compile a file of src/, in the library or alone in a test.
add_library(bobbin_internal INTERFACE)
target_include_directories(bobbin_internal INTERFACE src include)
target_compile_definitions(bobbin_internal INTERFACE
    BOBBIN_SOURCE_ _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(bobbin_internal INTERFACE bobbin_warnings ${system_libraries})
target_compile_options(bobbin_internal INTERFACE $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)

function(bobbin_add_library target kind public_name)
    # One translation unit; src/os/internal.h says why.
    set(objects ${target}_objects)
    add_library(${objects} OBJECT EXCLUDE_FROM_ALL ${BOBBIN_SOURCES})
    target_link_libraries(${objects} PRIVATE bobbin_internal)
    target_compile_definitions(${objects} PRIVATE BOBBIN_ONE_UNIT)
    # A parent project that names no build type should still get a fast pool.
    target_compile_options(${objects} PRIVATE "$<$<CONFIG:>:-O2;-DNDEBUG>")
    set_target_properties(${objects} PROPERTIES
        UNITY_BUILD ON
        UNITY_BUILD_BATCH_SIZE 0
        C_VISIBILITY_PRESET hidden
        POSITION_INDEPENDENT_CODE ON
        EXPORT_COMPILE_COMMANDS OFF
    )

    add_library(${target} ${kind} $<TARGET_OBJECTS:${objects}>)
    add_library(bobbin::${public_name} ALIAS ${target})
    target_include_directories(${target} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    )
    target_link_libraries(${target} PUBLIC ${system_libraries})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME bobbin EXPORT_NAME ${public_name})
endfunction()

bobbin_add_library(bobbin SHARED bobbin)
bobbin_add_library(bobbin_static STATIC static)
# They differ in what they export and how they reach thread-locals; base.h and parallel.h say why.
target_compile_definitions(bobbin_objects PRIVATE BOBBIN_SHARED_LIBRARY_)

if(BOBBIN_PLAIN_POSIX)
    target_compile_definitions(bobbin_internal INTERFACE BOBBIN_PLAIN_POSIX)
endif()

# Before 1.0, each minor version may change the ABI.
set_target_properties(bobbin PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
)

if(MSVC)
    # The DLL's import library is bobbin.lib.
    set_target_properties(bobbin_static PROPERTIES OUTPUT_NAME bobbin_static)
elseif(WIN32)
    # So that the DLL needs none of the compiler's.
    target_link_options(bobbin PRIVATE -static)
elseif(NOT APPLE)
    target_compile_options(bobbin_objects PRIVATE -fno-semantic-interposition)
    set(symbols ${PROJECT_SOURCE_DIR}/cmake/symbols.map)
    target_link_options(bobbin PRIVATE -Wl,--version-script=${symbols})
    set_target_properties(bobbin PROPERTIES LINK_DEPENDS ${symbols})
endif()

# Never built. It lists each source alone in compile_commands.json, for clang-tidy and editors.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_EXPORT_COMPILE_COMMANDS)
    add_library(bobbin_each_file OBJECT EXCLUDE_FROM_ALL ${BOBBIN_SOURCES})
    if(BOBBIN_PLATFORM STREQUAL "linux")
        file(GLOB posix_sources src/os/posix/*.c)
        target_sources(bobbin_each_file PRIVATE ${posix_sources})
    endif()
    target_link_libraries(bobbin_each_file PRIVATE bobbin_internal)
endif()
