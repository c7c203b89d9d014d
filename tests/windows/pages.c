/* Memory straight from Windows. */
#include "os/system_memory.h"

#include "support/support.h"

#include <string.h>
#include <windows.h>

static DWORD state_of(const void *page)
{
    MEMORY_BASIC_INFORMATION region;
    EXPECT(VirtualQuery(page, &region, sizeof region));
    return region.State;
}

TEST(a_discarded_page_can_be_used_again_and_its_neighbours_are_kept)
{
    const size_t page = OS_PAGE_SIZE;
    char *pages = system_pages_map(3 * page);
    EXPECT(pages != NULL && pages[0] == 0 && pages[3 * page - 1] == 0);
    memset(pages, 1, 3 * page);
    system_pages_discard(pages + page, page);
    EXPECT(pages[page - 1] == 1 && pages[2 * page] == 1);
    EXPECT_EQ(state_of(pages + page), MEM_COMMIT);
    system_pages_unmap(pages, 3 * page);
    EXPECT_EQ(state_of(pages + 2 * page), MEM_FREE);
}
