// Bobbin for C++17: pools that own themselves, lambdas as tasks, and futures that carry a value or
// an exception. It is all inline, over the C library, and native() leads to the rest of that.
#ifndef BOBBIN_BOBBIN_HPP
#define BOBBIN_BOBBIN_HPP

#include <bobbin/bobbin.h>
#include <bobbin/cpp/compose.hpp>
#include <bobbin/cpp/coroutine.hpp>
#include <bobbin/cpp/group.hpp>
#include <bobbin/cpp/pipeline.hpp>
#include <bobbin/cpp/pool.hpp>
#include <bobbin/cpp/promise.hpp>
#include <bobbin/cpp/subtask.hpp>

#endif
