if(NOT CMAKE_CXX_COMPILER)
    message(STATUS "Skipping the tests of bobbin.hpp: they need a C++ compiler")
    return()
endif()

set(sources compose.cpp futures.cpp groups.cpp loops.cpp pools.cpp)
bobbin_test(cpp SOURCES ${sources})

if(NOT cxx_std_20 IN_LIST CMAKE_CXX_COMPILE_FEATURES)
    message(STATUS "Skipping the tests of bobbin.hpp under C++20, which the compiler lacks")
    return()
endif()
bobbin_test(cpp20 SOURCES ${sources} coroutines.cpp)
set_target_properties(test_cpp20 PROPERTIES CXX_STANDARD 20)
# The optimiser takes most of the time, and has seen this code under C++17.
set_source_files_properties(${sources} PROPERTIES
    COMPILE_OPTIONS "$<$<STREQUAL:$<TARGET_PROPERTY:CXX_STANDARD>,20>:-O0>")
