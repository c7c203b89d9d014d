/* merge_sort: sorts the lines of standard input on every CPU, as `LC_ALL=C sort` does on text.
 *
 *     merge_sort < file > sorted
 *
 * Each call forks its left half, sorts its right half, joins, and merges. A fork that no idle
 * worker steals costs little more than a call, so there is no cutoff to tune. */
#include <bobbin/bobbin.h>

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Both arrays start with the same lines. They end up sorted in `lines`. */
struct slice {
    char **lines, **spare;
    size_t count;
};

static void merge(struct slice left, struct slice right, char **output)
{
    while (left.count + right.count > 0) {
        bool from_left =
            right.count == 0 || (left.count > 0 && strcmp(*left.lines, *right.lines) <= 0);
        struct slice *source = from_left ? &left : &right;
        *output++ = *source->lines++;
        source->count--;
    }
}

static int sort(void *arg)
{
    const struct slice *whole = arg;
    if (whole->count < 2)
        return 0;
    /* The arrays swap roles at each level, so that nothing is copied back. */
    size_t half = whole->count / 2;
    struct slice left = {whole->spare, whole->lines, half};
    struct slice right = {whole->spare + half, whole->lines + half, whole->count - half};

    bobbin_subtask subtask;
    bobbin_fork(&subtask, sort, &left);
    sort(&right);
    bobbin_join(&subtask);
    merge(left, right, whole->lines);
    return 0;
}

static char **resize(char **lines, size_t count)
{
    lines = count <= SIZE_MAX / sizeof *lines ? realloc(lines, count * sizeof *lines) : NULL;
    if (!lines)
        err(EXIT_FAILURE, "cannot hold the input");
    return lines;
}

static struct slice read_lines(void)
{
    size_t capacity = 1024;
    struct slice all = {resize(NULL, capacity), resize(NULL, capacity), 0};
    char *line = NULL;
    size_t size = 0;
    for (ssize_t length; (length = getline(&line, &size, stdin)) > 0; line = NULL, size = 0) {
        if (strlen(line) != (size_t)length)
            errx(EXIT_FAILURE, "line %zu has a NUL byte, so it is not text", all.count + 1);
        if (all.count == capacity) {
            capacity *= 2;
            all =
                (struct slice){resize(all.lines, capacity), resize(all.spare, capacity), all.count};
        }
        line[strcspn(line, "\n")] = '\0';
        all.lines[all.count] = all.spare[all.count] = line;
        all.count++;
    }
    if (!feof(stdin))
        err(EXIT_FAILURE, "cannot read the input");
    free(line);
    return all;
}

int main(void)
{
    struct slice all = read_lines();

    /* Forks are shared only inside a pool, so the first call is a task. */
    bobbin_pool *pool = NULL;
    bobbin_status status = bobbin_create(&pool, NULL);
    if (status == BOBBIN_OK)
        status = bobbin_invoke(pool, sort, &all, NULL);
    if (status != BOBBIN_OK)
        errx(EXIT_FAILURE, "cannot sort: %s", bobbin_strerror(status));
    bobbin_destroy(pool);

    for (size_t i = 0; i < all.count; i++) {
        puts(all.lines[i]);
        free(all.lines[i]);
    }
    free(all.lines);
    free(all.spare);
    if (ferror(stdout) || fclose(stdout) != 0)
        err(EXIT_FAILURE, "cannot write the output");
    return EXIT_SUCCESS;
}
