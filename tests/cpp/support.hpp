// What the tests of bobbin.hpp share.
#ifndef TESTS_CPP_SUPPORT_HPP
#define TESTS_CPP_SUPPORT_HPP

#include <bobbin/bobbin.hpp>

#include <cstring>
#include <future>
#include <string>

extern "C" {
#include "support/expect.h"
#include "support/platform.h"
#include "support/test.h"
}

using namespace std::chrono_literals;

class gate
{
public:
    void open()
    {
        opener_.set_value();
    }

    void pass() const
    {
        opened_.wait();
    }

private:
    std::promise<void> opener_;
    std::shared_future<void> opened_ = opener_.get_future().share();
};

// The `Exception` that `call` must throw.
template <class Exception, class Call> Exception thrown_by(Call call)
{
    try {
        call();
    } catch (const Exception &thrown) {
        return thrown;
    }
    FAIL("nothing was thrown");
}

template <class Call> bobbin_status status_thrown_by(Call call)
{
    return thrown_by<bobbin::error>(call).status();
}

template <class Call> void expect_error(bobbin_status status, const char *words, Call call)
{
    auto thrown = thrown_by<bobbin::error>(call);
    EXPECT_STATUS(thrown.status(), status);
    if (!std::strstr(thrown.what(), words))
        FAIL("'%s' does not say '%s'", thrown.what(), words);
}

// An exception that the handler can tell from others.
struct mishap {
    int weight;
};

inline std::atomic<int> uncollected_weight = 0;

inline void weigh_uncollected()
{
    // NOLINTNEXTLINE(performance-unnecessary-value-param): it is the handler's type
    bobbin::set_uncollected_handler([](std::exception_ptr thrown) {
        uncollected_weight += thrown_by<mishap>([&] { std::rethrow_exception(thrown); }).weight;
    });
}

// Its use count shows how many copies of a callable, a value or an exception are alive.
using token = std::shared_ptr<int>;

#endif
