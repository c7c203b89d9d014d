/* pgzip: compresses standard input to standard output on every CPU.
 *
 *     pgzip [-1 ... -9] [-p THREADS] < file > file.gz
 *
 * It is a pipeline of three stages: read a block, compress it, write it. Only the second is
 * parallel, so the output is in order, and the blocks in flight are all the memory there is.
 *
 * The pieces join into one ordinary gzip stream (RFC 1952): each ends on a byte boundary, and may
 * refer back into the input before it, just as if one thread had done it all. */
#include <bobbin/bobbin.h>

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK_SIZE = 128 * 1024,
    HISTORY_SIZE = 1 << MAX_WBITS,             /* As far back as deflate can refer. */
    OUTPUT_SIZE = BLOCK_SIZE + BLOCK_SIZE / 4, /* Input that does not compress grows a little. */
    MAX_THREADS = 1024,
    ZLIB_MEMORY_LEVEL = 8 /* Its default. */
};

struct options {
    int level;
    unsigned threads;
};

/* A serial stage needs no lock for what only it uses. */
struct job {
    int level;
    bool has_begun, has_ended; /* These and `history` are the reader's. */
    Bytef history[HISTORY_SIZE];
    uLong crc, size; /* The writer's, of all the input so far. */
};

struct block {
    bool is_first, is_last;
    uInt size, output_size;
    uLong crc;
    Bytef history[HISTORY_SIZE], input[BLOCK_SIZE], output[OUTPUT_SIZE];
};

static int read_block(void *arg, void *item)
{
    struct job *job = arg;
    struct block *block = item;
    if (job->has_ended)
        return BOBBIN_PIPELINE_END;
    block->size = (uInt)fread(block->input, 1, BLOCK_SIZE, stdin);
    if (ferror(stdin))
        err(EXIT_FAILURE, "cannot read the input");
    block->is_first = !job->has_begun;
    job->has_begun = true;
    job->has_ended = block->is_last = block->size < BLOCK_SIZE;
    memcpy(block->history, job->history, HISTORY_SIZE);
    memcpy(job->history, block->input + BLOCK_SIZE - HISTORY_SIZE, HISTORY_SIZE);
    return 0;
}

/* Returns 0 or one of zlib's errors. */
static int compress_block(void *arg, void *item)
{
    const struct job *job = arg;
    struct block *block = item;
    z_stream stream = {.next_in = block->input,
                       .avail_in = block->size,
                       .next_out = block->output,
                       .avail_out = OUTPUT_SIZE};
    /* A negative window size asks for no header and no trailer. */
    int error = deflateInit2(&stream, job->level, Z_DEFLATED, -MAX_WBITS, ZLIB_MEMORY_LEVEL,
                             Z_DEFAULT_STRATEGY);
    if (!error && !block->is_first)
        error = deflateSetDictionary(&stream, block->history, HISTORY_SIZE);
    if (!error)
        error = deflate(&stream, block->is_last ? Z_FINISH : Z_SYNC_FLUSH);
    deflateEnd(&stream);
    block->crc = crc32(0, block->input, block->size);
    block->output_size = OUTPUT_SIZE - stream.avail_out;
    if (stream.avail_out == 0)
        return Z_BUF_ERROR;
    return error == Z_STREAM_END ? Z_OK : error;
}

static void write_bytes(const void *bytes, size_t size)
{
    if (fwrite(bytes, 1, size, stdout) != size)
        err(EXIT_FAILURE, "cannot write the output");
}

static void write_little_endian(uLong value)
{
    const Bytef bytes[] = {(Bytef)value, (Bytef)(value >> 8), (Bytef)(value >> 16),
                           (Bytef)(value >> 24)};
    write_bytes(bytes, sizeof bytes);
}

static int write_block(void *arg, void *item)
{
    static const Bytef header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3 /* Unix */};
    struct job *job = arg;
    const struct block *block = item;
    job->crc = crc32_combine(job->crc, block->crc, (z_off_t)block->size);
    job->size += block->size;
    if (block->is_first)
        write_bytes(header, sizeof header);
    write_bytes(block->output, block->output_size);
    if (block->is_last) {
        write_little_endian(job->crc);
        write_little_endian(job->size);
    }
    return 0;
}

static void compress_stream(struct options options)
{
    const bobbin_stage stages[] = {
        {.run = read_block}, {.run = compress_block, .parallel = true}, {.run = write_block}};
    struct job job = {.level = options.level};
    bobbin_pipeline pipeline = {
        .stages = stages, .stage_count = 3, .arg = &job, .item_size = sizeof(struct block)};
    bobbin_config config = bobbin_config_fixed(options.threads);
    config.name = "pgzip";
    bobbin_pool *pool = NULL;
    int error = Z_OK;
    bobbin_status status = bobbin_create(&pool, &config);
    if (status == BOBBIN_OK)
        status = bobbin_pipeline_run(pool, &pipeline, &error);
    bobbin_destroy(pool);
    if (status != BOBBIN_OK)
        errx(EXIT_FAILURE, "cannot compress: %s", error ? zError(error) : bobbin_strerror(status));
}

static unsigned parse_threads(const char *text)
{
    char *rest = NULL;
    long threads = strtol(text, &rest, 10);
    if (*rest != '\0' || threads < 1 || threads > MAX_THREADS)
        errx(2, "-p takes a number of threads from 1 to %d, not '%s'", MAX_THREADS, text);
    return (unsigned)threads;
}

static struct options parse_options(int argc, char **argv)
{
    static const char usage[] = "usage: pgzip [-1 ... -9] [-p THREADS] < FILE > FILE.gz";
    struct options options = {.level = Z_DEFAULT_COMPRESSION, .threads = bobbin_cpu_count()};
    for (int option; (option = getopt(argc, argv, ":123456789p:")) != -1;) {
        if (option == 'p')
            options.threads = parse_threads(optarg);
        else if (option >= '1' && option <= '9')
            options.level = option - '0';
        else
            errx(2, "%s", usage);
    }
    if (optind < argc || isatty(STDOUT_FILENO))
        errx(2, "%s", usage);
    return options;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    /* A closed pipe or a limit on file size is then a write error like any other. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    compress_stream(options);

    /* A full disk may show only now, when the last bytes leave the buffer. */
    if (fclose(stdout) != 0)
        err(EXIT_FAILURE, "cannot write the output");
    return EXIT_SUCCESS;
}
