/* http_server: a server on 127.0.0.1 that stays responsive under overload.
 *
 *     http_server [-p THREADS] [-q PLACES] [-t MILLISECONDS] PORT
 *
 *     GET /lines/NAME   counts the lines of a file in the current folder
 *     GET /sleep/MS     stands in for a slow backend
 *     GET /metrics      the pool's figures, for Prometheus
 *
 * With ?timeout=MS a request gets less time than -t allows.
 *
 * The main thread makes every call to libmicrohttpd, and never waits for a task. It submits a
 * request and suspends its connection; when the group hands back the future, however the task
 * ended, it answers and resumes. libmicrohttpd neither closes nor times out a suspended connection,
 * so the connection and its URL outlive the task even if the client hangs up. */
#include "service.h"

#include <arpa/inet.h>
#include <limits.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/select.h>

enum {
    IDLE_CONNECTION_SECONDS = 60
};

struct server {
    struct MHD_Daemon *daemon;
    bobbin_pool *pool;
    bobbin_group *requests;
    int timeout_ms;
    unsigned most_connections;
    size_t unanswered; /* Accepted by the pool, and not yet sent or abandoned by the client. */
    bool draining;
};

struct request {
    struct MHD_Connection *connection;
    const char *operand; /* What follows the route in the URL. */
    size_t result;
};

/* How far a request has come. libmicrohttpd keeps a pointer for us, which is NULL or one of these.
 */
static char seen, accepted;

/* The tasks. Each returns 0 or an errno value. */

static int run_lines(void *arg)
{
    struct request *request = arg;
    return count_lines(request->operand, &request->result);
}

static int run_sleep(void *arg)
{
    struct request *request = arg;
    int milliseconds = parse_number(request->operand, 0, INT_MAX);
    if (milliseconds < 0)
        return ENOENT;
    request->result = (size_t)milliseconds;
    return bobbin_sleep(BOBBIN_MS(milliseconds)) == BOBBIN_OK ? 0 : ECANCELED;
}

static enum MHD_Result answer(const struct server *server, struct MHD_Connection *connection,
                              unsigned code, const char *text)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", "text/plain");
    const char *id = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "X-Request-Id");
    if (id)
        MHD_add_response_header(response, "X-Request-Id", id);
    if (code == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, "Allow", "GET");
    if (server->draining)
        MHD_add_response_header(response, "Connection", "close");
    enum MHD_Result queued = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result answer_line(const struct server *server, struct MHD_Connection *connection,
                                   unsigned code, const char *line)
{
    char text[128];
    snprintf(text, sizeof text, "%s\n", line);
    return answer(server, connection, code, text);
}

/* Not a task, so it is served however full the pool is. */
static enum MHD_Result answer_metrics(struct server *server, struct MHD_Connection *connection)
{
    char *text;
    if (bobbin_prometheus(&server->pool, 1, &text) != BOBBIN_OK)
        return MHD_NO;
    enum MHD_Result queued = answer(server, connection, MHD_HTTP_OK, text);
    free(text);
    return queued;
}

static int64_t timeout_of(const struct server *server, struct MHD_Connection *connection)
{
    const char *text = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "timeout");
    int asked = text ? parse_number(text, 1, server->timeout_ms) : -1;
    return BOBBIN_MS(asked > 0 ? asked : server->timeout_ms);
}

static enum MHD_Result submit(struct server *server, bobbin_fn *run, struct request request,
                              void **stage)
{
    bobbin_task task = {.run = run,
                        .arg = &request,
                        .arg_size = sizeof request,
                        .group = server->requests,
                        .timeout = timeout_of(server, request.connection)};
    bobbin_status status = bobbin_submit(server->pool, &task, NULL);
    if (status != BOBBIN_OK) /* Saturated, or shut down. */
        return answer_line(server, request.connection, MHD_HTTP_SERVICE_UNAVAILABLE,
                           bobbin_strerror(status));
    MHD_suspend_connection(request.connection);
    *stage = &accepted;
    server->unanswered++;
    return MHD_YES;
}

/* The rest of the text, or NULL if it does not start with the prefix. */
static const char *after(const char *prefix, const char *text)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *body,
                                  size_t *body_size, void **stage)
{
    (void)version, (void)body;
    if (strcmp(method, "GET") != 0)
        return answer_line(server, connection, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET is served");
    if (*stage == &accepted) /* Resumed with no answer, for lack of memory. */
        return MHD_NO;
    if (!*stage || *body_size > 0) { /* Answering before the request's end would close it. */
        *stage = &seen;
        *body_size = 0;
        return MHD_YES;
    }
    if (strcmp(url, "/metrics") == 0)
        return answer_metrics(server, connection);
    const char *name = after("/lines/", url), *duration = after("/sleep/", url);
    if (!name && !duration)
        return answer_line(server, connection, MHD_HTTP_NOT_FOUND, strerror(ENOENT));
    struct request request = {.connection = connection, .operand = name ? name : duration};
    return submit(server, name ? run_lines : run_sleep, request, stage);
}

static void on_request_end(void *arg, struct MHD_Connection *connection, void **stage,
                           enum MHD_RequestTerminationCode why)
{
    (void)connection, (void)why;
    struct server *server = arg;
    server->unanswered -= *stage == &accepted;
}

static void answer_ended(const struct server *server, bobbin_future *ended)
{
    const struct request *request = bobbin_future_arg(ended);
    struct MHD_Connection *connection = request->connection;
    int error = 0;
    bobbin_status status = bobbin_future_wait(ended, 0, &error);
    if (status == BOBBIN_OK) {
        char number[32];
        snprintf(number, sizeof number, "%zu", request->result);
        answer_line(server, connection, MHD_HTTP_OK, number);
    } else if (status == BOBBIN_EXPIRED) {
        answer_line(server, connection, MHD_HTTP_GATEWAY_TIMEOUT, "timed out in the queue");
    } else if (error == ECANCELED) {
        answer_line(server, connection, MHD_HTTP_GATEWAY_TIMEOUT, "timed out while running");
    } else {
        unsigned code = error == ENOENT ? MHD_HTTP_NOT_FOUND : MHD_HTTP_INTERNAL_SERVER_ERROR;
        answer_line(server, connection, code, error ? strerror(error) : bobbin_strerror(status));
    }
    MHD_resume_connection(connection);
}

/* Timeouts stay in force after a shutdown, so they also bound the drain. */
static void start_draining(struct server *server)
{
    server->draining = true;
    close(MHD_quiesce_daemon(server->daemon));
    bobbin_shutdown(server->pool);
    warnx("draining");
}

/* Each connection takes a descriptor, which select must be able to watch, and which must not be one
 * that a task will need. Call it once everything else is open. */
static unsigned room_for_connections(unsigned threads)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) < 0)
        err(EXIT_FAILURE, "cannot read the limit on open files");
    unsigned unused = 0, for_tasks = threads * DESCRIPTORS_TO_COUNT_LINES;
    for (int fd = 0; fd < FD_SETSIZE && (rlim_t)fd < limit.rlim_cur; fd++)
        unused += fcntl(fd, F_GETFD) < 0;
    if (unused <= for_tasks)
        errx(EXIT_FAILURE, "the limit on open files is too low for %u threads", threads);
    return unused - for_tasks;
}

/* At its own limit libmicrohttpd would accept a client and then close it. One that it does not
 * hear of waits in the kernel's backlog. */
static void ignore_new_clients_if_full(const struct server *server, fd_set *watched)
{
    struct MHD_Daemon *daemon = server->daemon;
    unsigned held =
        MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections;
    if (!server->draining && held >= server->most_connections)
        FD_CLR(MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_LISTEN_FD)->listen_fd, watched);
}

struct ready {
    fd_set read, write, except;
};

/* With select, because in its epoll mode libmicrohttpd overlooks a hang-up that arrives together
 * with data, and keeps the socket until it times out. */
static struct ready wait_for_events(const struct server *server, int results, int signals)
{
    struct ready ready = {0};
    FD_SET(results, &ready.read);
    if (!server->draining)
        FD_SET(signals, &ready.read);
    MHD_get_fdset(server->daemon, &ready.read, &ready.write, &ready.except, NULL);
    ignore_new_clients_if_full(server, &ready.read);
    MHD_UNSIGNED_LONG_LONG due_ms = 0;
    bool timed = MHD_get_timeout(server->daemon, &due_ms) == MHD_YES;
    struct timeval due = {(time_t)(due_ms / 1000), (suseconds_t)(due_ms % 1000 * 1000)};
    if (select(FD_SETSIZE, &ready.read, &ready.write, &ready.except, timed ? &due : NULL) < 0)
        err(EXIT_FAILURE, "cannot wait for requests");
    return ready;
}

/* Returns after a stop signal, once every accepted request has been answered. */
static void serve(struct server *server, int results, int signals)
{
    while (!server->draining || server->unanswered > 0) {
        struct ready ready = wait_for_events(server, results, signals);
        if (FD_ISSET(signals, &ready.read))
            start_draining(server);
        for (bobbin_future *ended; bobbin_group_next(server->requests, 0, &ended) == BOBBIN_OK;) {
            answer_ended(server, ended);
            bobbin_future_release(ended);
        }
        MHD_run_from_select(server->daemon, &ready.read, &ready.write, &ready.except);
    }
}

static void listen_on_loopback(struct server *server, uint16_t port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    server->daemon = MHD_start_daemon(
        MHD_ALLOW_SUSPEND_RESUME, port, NULL, NULL, on_request, server, MHD_OPTION_SOCK_ADDR,
        &address, MHD_OPTION_NOTIFY_COMPLETED, on_request_end, server,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_CONNECTION_SECONDS, MHD_OPTION_END);
    if (!server->daemon)
        err(EXIT_FAILURE, "cannot listen on port %d", port);
}

static void print_address(const struct server *server)
{
    uint16_t port = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    if (printf("http://127.0.0.1:%d\n", port) < 0 || fflush(stdout) != 0)
        err(EXIT_FAILURE, "cannot write the address");
}

/* Returns the port. */
static uint16_t parse_options(int argc, char **argv, bobbin_config *config, int *timeout_ms)
{
    static const char usage[] =
        "usage: http_server [-p THREADS] [-q PLACES] [-t MILLISECONDS] PORT";
    for (int option; (option = getopt(argc, argv, ":p:q:t:")) != -1;) {
        if (option == 'p')
            config->core_threads = config->max_threads =
                (unsigned)number_argument("-p", optarg, 1, 256);
        else if (option == 'q')
            config->queue_capacity = (size_t)number_argument("-q", optarg, 0, INT_MAX);
        else if (option == 't')
            *timeout_ms = number_argument("-t", optarg, 1, INT_MAX);
        else
            errx(2, "%s", usage);
    }
    if (optind != argc - 1)
        errx(2, "%s", usage);
    return (uint16_t)number_argument("PORT", argv[optind], 0, UINT16_MAX);
}

int main(int argc, char **argv)
{
    struct server server = {.timeout_ms = 1000};
    bobbin_config config = bobbin_config_fixed(4);
    config.name = "http";
    config.queue_capacity = 8;           /* This bounds how long an accepted request waits, */
    config.policy = BOBBIN_POLICY_ABORT; /* and this turns the others away at once. */
    uint16_t port = parse_options(argc, argv, &config, &server.timeout_ms);

    int signals = watch_stop_signals();
    bobbin_group_config collecting = {.collect = BOBBIN_COLLECT_AS_COMPLETED};
    check_pool(bobbin_create(&server.pool, &config));
    check_pool(bobbin_measure(server.pool, true));
    check_pool(bobbin_group_create(&server.requests, server.pool, &collecting));
    int results = bobbin_group_fd(server.requests);
    if (results < 0)
        err(EXIT_FAILURE, "cannot watch for results");
    listen_on_loopback(&server, port);
    server.most_connections = room_for_connections(config.max_threads);
    print_address(&server);
    serve(&server, results, signals);

    MHD_stop_daemon(server.daemon);
    bobbin_group_destroy(server.requests);
    bobbin_destroy(server.pool);
    return EXIT_SUCCESS;
}
