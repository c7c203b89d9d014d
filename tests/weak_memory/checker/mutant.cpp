// Weakens one ordering or fence, chosen at run time so that a mutant needs no build of its own:
// BOBBIN_MODEL_WEAKEN="/path/to/lock.c:16 acquire".
#include "internal.hpp"

#include <cstdlib>

namespace
{

struct mutant {
    strength kind;
    site where;
    bool chosen;
};

std::array<mutant, 4096> mutants_met; // open addressing

bool meet(strength kind, site where)
{
    constexpr std::array kinds{"acquire", "release", "seq_cst", "light", "heavy"};
    std::array<char, 4096> name{};
    snprintf(name.data(), name.size(), "%s:%u %s", where.file, where.line,
             kinds[static_cast<size_t>(kind)]);
    const char *chosen = getenv("BOBBIN_MODEL_WEAKEN");
    if (!chosen || strcmp(name.data(), chosen) != 0)
        return false;
    fprintf(stderr, "Weakened %s\n", chosen);
    return true;
}

} // namespace

bool mutant_keeps(strength kind, site where)
{
    for (size_t at = where.line;; at++) {
        mutant &met = mutants_met[at % mutants_met.size()];
        if (!met.where.file)
            met = {kind, where, meet(kind, where)};
        if (met.kind == kind && met.where.line == where.line && met.where.file == where.file)
            return !met.chosen;
    }
}
