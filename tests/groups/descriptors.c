/* What only a descriptor has. tests/windows/ has the same for a handle. */
#include "team.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

static int lowest_free_descriptor(void)
{
    int fd = dup(STDERR_FILENO);
    EXPECT_EQ(close(fd), 0);
    return fd;
}

TEST(the_descriptor_is_made_on_demand_and_closed_with_the_group)
{
    int free_before = lowest_free_descriptor();
    team crew = {0};
    team_start(&crew, bobbin_config_single(), AS_COMPLETED);
    team_add(&crew, 0, 1);
    EXPECT_NEXT(&crew, 0, BOBBIN_OK);
    EXPECT_EQ(lowest_free_descriptor(), free_before);
    EXPECT_EQ(bobbin_group_fd(crew.group), free_before);
    EXPECT_EQ(bobbin_group_fd(crew.group), free_before);
    EXPECT_EQ(fcntl(free_before, F_GETFD), FD_CLOEXEC);
    team_finish(&crew);
    EXPECT_EQ(lowest_free_descriptor(), free_before);
}

TEST(a_shortage_of_descriptors_is_reported_and_passes)
{
    team crew = {0};
    team_start(&crew, bobbin_config_single(), AS_COMPLETED);
    team_add(&crew, 0, 1);
    EXPECT_WAIT(&crew, BOBBIN_OK, 0);
    struct rlimit usual;
    EXPECT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}), 0);
    int fd = bobbin_group_fd(crew.group), error = errno;
    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
    EXPECT_EQ(fd, -1);
    EXPECT_EQ(error, EMFILE);
    EXPECT(readable_within(bobbin_group_fd(crew.group), 0));
    team_finish(&crew);
}

TEST(there_is_no_handle)
{
    team crew = {0};
    team_start(&crew, bobbin_config_single(), AS_COMPLETED);
    EXPECT(bobbin_group_handle(crew.group) == NULL);
    EXPECT_EQ(errno, ENOSYS);
    team_finish(&crew);
}
