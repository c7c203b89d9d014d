// Atomics and fences. Relacy decides which store a load sees, and keeps the vector clocks. Its own
// atomic type must be constructed, so this file keeps the values, for any address that is used.
#include "internal.hpp"

struct atomic_object {
    rl::atomic_data_impl<most_threads> history;
    std::array<uint64_t, rl::atomic_history_size> values;
};

namespace
{

// NOLINTBEGIN(cert-err58-cpp): Relacy predates noexcept
std::array<atomic_object, 1 << 14> atomic_objects;
size_t atomic_objects_used;

// Of a light and a heavy fence, all before the earlier happens before all after the later. Two
// light fences order nothing.
rl::sync_var<most_threads> light_fences, heavy_fences;
// NOLINTEND(cert-err58-cpp)

struct step {
    const char *what;
    const void *object;
    uint64_t value;

    void output(std::ostream &stream) const
    {
        stream << what << " <" << object << "> 0x" << std::hex << value << std::dec;
    }
};

void log_step(const step &event, site where)
{
    if (rl::ctx().collecting_history())
        rl::ctx().exec_log(describe(where), event);
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow value is a wide one's start");

uint64_t bits_at(const void *object, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, object, size);
    return bits;
}

atomic_object &atomic_at(const void *object, size_t size, site where)
{
    atomic_object *&atomic = memory_atomic_at(object, size, where);
    if (atomic)
        return *atomic;
    RL_ASSERT(atomic_objects_used < atomic_objects.size());
    atomic = new (&atomic_objects[atomic_objects_used++]) atomic_object;
    unsigned index = running_thread().atomic_init(&atomic->history);
    std::fill_n(atomic->history.history_[index].first_seen_order_, most_threads, SIZE_MAX);
    atomic->values[index] = bits_at(object, size);
    return *atomic;
}

// Memory always holds the newest value.
void record_store(atomic_object &atomic, unsigned index, void *object, size_t size, uint64_t value)
{
    memcpy(object, &value, size);
    atomic.values[index] = bits_at(object, size);
}

// The ordering as it stands once any mutant has weakened it.
int effective(int order, site where)
{
    RL_ASSERT(order != __ATOMIC_CONSUME);
    if (order == __ATOMIC_SEQ_CST)
        return mutant_keeps(strength::seq_cst, where) ? order : __ATOMIC_ACQ_REL;
    bool acquires = (order == __ATOMIC_ACQUIRE || order == __ATOMIC_ACQ_REL) &&
                    mutant_keeps(strength::acquire, where);
    bool releases = (order == __ATOMIC_RELEASE || order == __ATOMIC_ACQ_REL) &&
                    mutant_keeps(strength::release, where);
    if (acquires)
        return releases ? __ATOMIC_ACQ_REL : __ATOMIC_ACQUIRE;
    return releases ? __ATOMIC_RELEASE : __ATOMIC_RELAXED;
}

// These three return a place in the object's history.

unsigned load_from(rl::atomic_data *history, int order)
{
    if (order == __ATOMIC_SEQ_CST)
        return running_thread().atomic_load_seq_cst(history);
    return order == __ATOMIC_RELAXED ? running_thread().atomic_load_relaxed(history)
                                     : running_thread().atomic_load_acquire(history);
}

unsigned store_to(rl::atomic_data_impl<most_threads> *history, int order)
{
    if (order == __ATOMIC_SEQ_CST)
        return running_thread().atomic_store_seq_cst(history);
    if (order != __ATOMIC_RELAXED)
        return running_thread().atomic_store_release(history);
    unsigned index = running_thread().atomic_store_relaxed(history);
    // Relacy lets a relaxed store carry on its thread's release sequence. C++20 withdrew that.
    std::fill_n(history->history_[index].acq_rel_order_, most_threads, 0);
    return index;
}

unsigned update_in(rl::atomic_data *history, int order)
{
    bool unseen = false;
    switch (order) {
    case __ATOMIC_RELAXED:
        return running_thread().atomic_rmw_relaxed(history, unseen);
    case __ATOMIC_ACQUIRE:
        return running_thread().atomic_rmw_acquire(history, unseen);
    case __ATOMIC_RELEASE:
        return running_thread().atomic_rmw_release(history, unseen);
    case __ATOMIC_ACQ_REL:
        return running_thread().atomic_rmw_acq_rel(history, unseen);
    default:
        return running_thread().atomic_rmw_seq_cst(history, unseen);
    }
}

void replace(void *object, size_t size, uint64_t value, int order, site where)
{
    atomic_object &atomic = atomic_at(object, size, where);
    record_store(atomic, update_in(&atomic.history, effective(order, where)), object, size, value);
    log_step({"update", object, bits_at(object, size)}, where);
}

uint64_t updated(uint64_t old, enum checker_update update, uint64_t operand)
{
    switch (update) {
    case CHECKER_ADD:
        return old + operand;
    case CHECKER_SUB:
        return old - operand;
    case CHECKER_AND:
        return old & operand;
    case CHECKER_OR:
        return old | operand;
    case CHECKER_EXCHANGE:
        break;
    }
    return operand;
}

void fence(rl::sync_var<most_threads> &own_kind, rl::sync_var<most_threads> &other_kind)
{
    other_kind.acquire(&running_thread());
    own_kind.release(&running_thread());
}

} // namespace

void atomics_begin_run()
{
    atomic_objects_used = 0;
    light_fences.iteration_begin();
    heavy_fences.iteration_begin();
}

uint64_t atomic_newest_value(const void *object, size_t size)
{
    atomic_object &atomic = atomic_at(object, size, {__FILE__, __LINE__});
    return atomic.values[running_thread().atomic_load_relaxed_rmw(&atomic.history)];
}

uint64_t checker_load(const void *object, size_t size, int order, site site)
{
    maybe_switch_threads();
    atomic_object &atomic = atomic_at(object, size, site);
    uint64_t value = atomic.values[load_from(&atomic.history, effective(order, site))];
    log_step({value == bits_at(object, size) ? "load" : "stale load", object, value}, site);
    return value;
}

void checker_store(void *object, size_t size, uint64_t value, int order, site site)
{
    maybe_switch_threads();
    atomic_object &atomic = atomic_at(object, size, site);
    record_store(atomic, store_to(&atomic.history, effective(order, site)), object, size, value);
    log_step({"store", object, value}, site);
}

uint64_t checker_update(void *object, size_t size, enum checker_update update, uint64_t operand,
                        int order, site site)
{
    maybe_switch_threads();
    uint64_t old = bits_at(object, size);
    replace(object, size, updated(old, update, operand), order, site);
    return old;
}

bool checker_cas(void *object, size_t size, void *expected, uint64_t value, int order, site site)
{
    maybe_switch_threads();
    if (memcmp(object, expected, size) == 0) {
        replace(object, size, value, order, site);
        return true;
    }
    uint64_t found = atomic_newest_value(object, size);
    memcpy(expected, &found, size);
    log_step({"failed swap", object, found}, site);
    return false;
}

void checker_light_fence(site site)
{
    maybe_switch_threads();
    if (mutant_keeps(strength::light_fence, site))
        fence(light_fences, heavy_fences);
}

void checker_heavy_fence(site site)
{
    maybe_switch_threads();
    RL_LOG("heavy fence");
    if (mutant_keeps(strength::heavy_fence, site))
        fence(heavy_fences, light_fences);
}
