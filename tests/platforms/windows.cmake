# 64-bit Windows, under Wine. Debian: gcc-mingw-w64-x86-64-win32, g++-mingw-w64-x86-64-posix, wine,
# wine64, util-linux.
include(${CMAKE_CURRENT_LIST_DIR}/foreign.cmake)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

# With no address randomisation. It puts the heap of one Wine process in several thousand on pages
# that Windows has at fixed addresses, and that process then fails to start or to end a thread.
set(CMAKE_CROSSCOMPILING_EMULATOR setarch -R wine)

# The C compiler whose run time needs no pthreads, and the C++ compiler that has std::mutex.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-win32)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# Otherwise CMake would have C++ programs look among the C compiler's libraries first.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH cxx_libraries)
set(CMAKE_CXX_FLAGS_INIT -L${cxx_libraries})

# So that a test needs none of the compiler's DLLs.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_MODULE_LINKER_FLAGS_INIT -static)
