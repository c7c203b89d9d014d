// Plain memory. The compiler reports each access as if to ThreadSanitizer, and Relacy's race
// detector judges it. The heap is never reused within a run, so a use after free always shows.
#include "internal.hpp"

#include <cinttypes>
#include <dlfcn.h>
#include <utility>

namespace
{

constexpr size_t word_size = 8;

// Most of a chunk of pages is never touched, so allocating and freeing visit only words that are.
struct allocation {
    size_t size;
    bool freed;
    rl::var_data_impl<most_threads> untouched_words;
    struct word *touched_words;
};

struct word {
    uintptr_t number;
    struct allocation *allocation; // if it is on the heap
    word *next_in_allocation;
    bool split; // until then the first byte's accesses stand for all
    std::array<atomic_object *, word_size> atomics;
    std::array<rl::var_data_impl<most_threads>, word_size> accesses;
};

// A sparse set: an entry counts only if it is below `words_used`, and that word points back at it.
constexpr size_t most_words = 1 << 15;
std::array<word, most_words> words; // NOLINT(cert-err58-cpp): Relacy predates noexcept
std::array<uint32_t, most_words> entry_of_word;
std::array<uint32_t, 2 * most_words> entries;
uint32_t words_used;

constexpr size_t heap_alignment = 128;
alignas(heap_alignment) std::array<char, 1 << 20> heap;
std::array<allocation *, heap.size() / heap_alignment> allocation_of_line;
std::array<allocation, 256> allocations; // NOLINT(cert-err58-cpp): as above
size_t heap_used, allocations_made, allocations_live;

allocation *allocation_at(uintptr_t address)
{
    size_t offset = address - reinterpret_cast<uintptr_t>(heap.data());
    return offset < heap_used ? allocation_of_line[offset / heap_alignment] : nullptr;
}

word &word_numbered(uintptr_t number)
{
    auto at = static_cast<uint32_t>(number * 0x9E3779B97F4A7C15 >> 40) % entries.size();
    for (; entries[at] < words_used && entry_of_word[entries[at]] == at;
         at = (at + 1) % entries.size()) {
        if (words[entries[at]].number == number)
            return words[entries[at]];
    }
    RL_ASSERT(words_used < words.size());
    entries[at] = words_used;
    entry_of_word[words_used] = static_cast<uint32_t>(at);
    word &fresh = words[words_used++];
    fresh.number = number;
    fresh.split = false;
    fresh.atomics = {};
    fresh.accesses[0] = {};
    fresh.allocation = allocation_at(number * word_size);
    if (fresh.allocation) {
        fresh.accesses[0] = fresh.allocation->untouched_words;
        fresh.next_in_allocation = std::exchange(fresh.allocation->touched_words, &fresh);
    }
    return fresh;
}

rl::test_result_e access_word(word &target, size_t begin, size_t end, bool writes)
{
    if (target.allocation && target.allocation->freed)
        return rl::test_result_access_to_freed_memory;
    if (writes)
        std::fill(target.atomics.begin() + begin, target.atomics.begin() + end, nullptr);
    if (!target.split && end - begin != word_size) {
        target.accesses.fill(target.accesses[0]);
        target.split = true;
    }
    for (size_t byte = begin; byte < (target.split ? end : 1); byte++) {
        auto &accesses = target.accesses[byte];
        if (!(writes ? accesses.store(running_thread()) : accesses.load(running_thread())))
            return rl::test_result_data_race;
    }
    return rl::test_result_success;
}

rl::test_result_e access_range(const void *memory, size_t size, bool writes)
{
    auto address = reinterpret_cast<uintptr_t>(memory);
    rl::test_result_e result = rl::test_result_success;
    while (size != 0 && result == rl::test_result_success) {
        size_t begin = address % word_size;
        size_t length = std::min(size, word_size - begin);
        result = access_word(word_numbered(address / word_size), begin, begin + length, writes);
        address += length;
        size -= length;
    }
    return result;
}

void report(rl::test_result_e result, const void *memory, bool writes, const void *caller)
{
    if (result == rl::test_result_success)
        return;
    Dl_info object{};
    dladdr(caller, &object);
    std::array<char, 512> text{};
    snprintf(text.data(), text.size(), "%s <%p>; see addr2line -ipe %s %#tx",
             writes ? "writing" : "reading", memory, object.dli_fname,
             static_cast<const char *>(caller) - static_cast<char *>(object.dli_fbase) - 1);
    rl::ctx().fail_test(text.data(), result, RL_INFO);
}

void access_plainly(const void *memory, size_t size, bool writes, const void *caller)
{
    if (is_checked(reinterpret_cast<uintptr_t>(memory)))
        report(access_range(memory, size, writes), memory, writes, caller);
}

} // namespace

#define READ(memory, size) access_plainly(memory, size, false, __builtin_return_address(0))
#define WRITE(memory, size) access_plainly(memory, size, true, __builtin_return_address(0))

void memory_begin_run()
{
    words_used = 0;
    heap_used = allocations_made = allocations_live = 0;
}

void memory_check_for_leaks()
{
    RL_ASSERT_IMPL(allocations_live == 0, rl::test_result_memory_leak, "", RL_INFO);
}

atomic_object *&memory_atomic_at(const void *object, size_t size, site where)
{
    auto address = reinterpret_cast<uintptr_t>(object);
    word &target = word_numbered(address / word_size);
    size_t begin = address % word_size;
    rl::test_result_e result = access_word(target, begin, begin + size, false);
    RL_ASSERT_IMPL(result == rl::test_result_success, result, "in an atomic", describe(where));
    return target.atomics[begin];
}

void *checker_allocate(size_t size, size_t alignment, int fill)
{
    size_t first_line = heap_used / heap_alignment;
    heap_used += -reinterpret_cast<uintptr_t>(heap.data() + heap_used) % alignment;
    char *memory = heap.data() + heap_used;
    heap_used += (size / heap_alignment + 1) * heap_alignment;
    RL_ASSERT(heap_used <= heap.size() && allocations_made < allocations.size());

    allocation &fresh = allocations[allocations_made++];
    fresh = {size, false, {}, nullptr};
    fresh.untouched_words.store(running_thread());
    std::fill(allocation_of_line.begin() + first_line,
              allocation_of_line.begin() + heap_used / heap_alignment, &fresh);
    allocations_live++;
    return memset(memory, fill, size);
}

size_t checker_size_of(const void *memory)
{
    return allocation_at(reinterpret_cast<uintptr_t>(memory))->size;
}

void checker_free(void *memory)
{
    WRITE(memory, word_size);
    allocation *freed = allocation_at(reinterpret_cast<uintptr_t>(memory));
    for (word *touched = freed->touched_words; touched; touched = touched->next_in_allocation)
        report(access_word(*touched, 0, word_size, true),
               reinterpret_cast<void *>(touched->number * word_size), true,
               __builtin_return_address(0));
    freed->freed = true;
    allocations_live--;
}

#define HOOK(name, access, size)           \
    void __tsan_##name(const void *memory) \
    {                                      \
        access(memory, size);              \
    }
#define HOOKS_OF_SIZE(size)                \
    HOOK(read##size, READ, size)           \
    HOOK(write##size, WRITE, size)         \
    HOOK(unaligned_read##size, READ, size) \
    HOOK(unaligned_write##size, WRITE, size)
#define ALSO_NAMED(name) __attribute__((alias(#name)))

extern "C" {

HOOKS_OF_SIZE(1)
HOOKS_OF_SIZE(2)
HOOKS_OF_SIZE(4)
HOOKS_OF_SIZE(8)
HOOKS_OF_SIZE(16)

void __tsan_read_range(const void *memory, size_t size)
{
    READ(memory, size);
}

void __tsan_write_range(const void *memory, size_t size)
{
    WRITE(memory, size);
}

void *__tsan_memmove(void *to, const void *from, size_t size)
{
    READ(from, size);
    WRITE(to, size);
    return memmove(to, from, size);
}

void *__tsan_memset(void *to, int byte, size_t size)
{
    WRITE(to, size);
    return memset(to, byte, size);
}

void __tsan_init()
{
}

ALSO_NAMED(__tsan_memmove) void *__tsan_memcpy(void *, const void *, size_t);
ALSO_NAMED(__tsan_memmove) void *__wrap_memcpy(void *, const void *, size_t);
ALSO_NAMED(__tsan_memmove) void *__wrap_memmove(void *, const void *, size_t);
ALSO_NAMED(__tsan_memset) void *__wrap_memset(void *, int, size_t);
ALSO_NAMED(__tsan_init) void __tsan_func_entry();
ALSO_NAMED(__tsan_init) void __tsan_func_exit();
}
