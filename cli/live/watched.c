#include "cli/live/watched.h"

#include "model/parse.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    PATIENCE_S = 10,
    PATIENCE_FOR_STOP_S = 120, /* the process writes the whole trace first */
    MOST_ANSWER_BYTES = 1 << 28,
    ACCEPTS_CONNECTIONS = 1 << 16 /* among the flags in /proc/net/unix */
};

/* False unless it is this user's. The connection checks that again, and for certain. */
static bool describe_process(watched *process)
{
    FILE *file = fopen(word_of("/proc/%d/comm", process->pid).text, "r");
    if (!file)
        return false;
    struct stat facts;
    bool is_own = stat(word_of("/proc/%d", process->pid).text, &facts) == 0 &&
                  facts.st_uid == geteuid() &&
                  fgets(process->command.text, sizeof process->command.text, file);
    process->command.text[strcspn(process->command.text, "\n")] = '\0';
    (void)fclose(file);
    return is_own;
}

/* A line is: Num RefCount Protocol Flags Type St Inode Path. */
static bool read_socket_line(const char *line, watched *process)
{
    char flags[16];
    *process = (watched){0};
    if (sscanf(line, "%*s %*s %*s %15s %*s %*s %*s @%63s", flags, process->socket) != 2 ||
        !(strtoul(flags, NULL, 16) & ACCEPTS_CONNECTIONS) ||
        strncmp(process->socket, WATCH_SOCKET, strlen(WATCH_SOCKET)) != 0)
        return false;
    long pid = strtol(process->socket + strlen(WATCH_SOCKET), NULL, 10);
    process->pid = pid > 0 && pid <= INT_MAX ? (int)pid : 0;
    return process->pid != 0;
}

/* `pid` is 0 for all. */
static size_t list_watched(int pid, watched *found, size_t room)
{
    FILE *sockets = fopen("/proc/net/unix", "r");
    char line[256];
    size_t count = 0;
    while (sockets && count < room && fgets(line, sizeof line, sockets)) {
        watched *process = &found[count];
        count += read_socket_line(line, process) && (pid == 0 || process->pid == pid) &&
                 describe_process(process);
    }
    if (sockets)
        (void)fclose(sockets);
    return count;
}

bool watched_find(const char *pid_text, watched found[MOST_WATCHED], size_t *count, sentence *error)
{
    uint64_t pid = 0;
    if (pid_text && !parse_count("the PID", pid_text, 1, INT_MAX, &pid, error))
        return false;
    *count = list_watched((int)pid, found, pid_text ? 1 : MOST_WATCHED);
    return *count > 0 ||
           fail(error, "%s can be watched; start it as this user, with BOBBIN_WATCH=1",
                pid_text ? word_of("no process %d", (int)pid).text : "no process");
}

bool watched_is_gone(const watched *process)
{
    watched now;
    return list_watched(process->pid, &now, 1) == 0;
}

/* Anyone can take any name, so this checks who has. */
static bool connect_to(int connection, const watched *process, time_t patience)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(process->socket);
    memcpy(address.sun_path + 1, process->socket, length);
    struct timeval timeout = {.tv_sec = patience};
    struct ucred peer;
    socklen_t peer_size = sizeof peer;
    if (setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) != 0 ||
        setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) != 0 ||
        connect(connection, (const struct sockaddr *)&address,
                (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length)) != 0 ||
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) != 0)
        return false;
    errno = EPERM;
    return peer.uid == geteuid() && peer.pid == process->pid;
}

static bool send_request(int connection, const char *request, int file)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof file)] = {0};
    word text = word_of("%s", request);
    struct iovec part = {.iov_base = text.text, .iov_len = strlen(text.text)};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
    if (file >= 0) {
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        struct cmsghdr *header = CMSG_FIRSTHDR(&message);
        *header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(header), &file, sizeof file);
    }
    return sendmsg(connection, &message, MSG_NOSIGNAL) >= 0;
}

/* NULL, with errno set, on failure. */
static yajl_val receive_answer(int connection)
{
    char *text = NULL;
    size_t length = 0, total = 0;
    FILE *answer = open_memstream(&text, &length);
    if (!answer)
        return NULL;
    ssize_t received = 0;
    do {
        char bytes[1 << 14];
        received = read(connection, bytes, sizeof bytes);
        total += received > 0 ? fwrite(bytes, 1, (size_t)received, answer) : 0;
    } while ((received > 0 && total < MOST_ANSWER_BYTES) || (received < 0 && errno == EINTR));
    int error = received < 0 ? errno : EPROTO;
    yajl_val tree = fclose(answer) == 0 && received == 0 ? yajl_tree_parse(text, NULL, 0) : NULL;
    free(text);
    errno = error;
    return tree;
}

yajl_val watched_ask(const watched *process, const char *request, int file, sentence *error)
{
    bool is_stop = strncmp(request, WATCH_STOP, strlen(WATCH_STOP)) == 0;
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool asked = connection >= 0 &&
                 connect_to(connection, process, is_stop ? PATIENCE_FOR_STOP_S : PATIENCE_S) &&
                 send_request(connection, request, file);
    yajl_val answer = asked ? receive_answer(connection) : NULL;
    if (!answer)
        fail(error, "process %d does not answer: %s", process->pid,
             errno == EAGAIN ? "it may be stopped" : strerror(errno));
    if (connection >= 0)
        close(connection);
    if (!answer || answer_integer(answer, "version") == WATCH_VERSION)
        return answer;
    yajl_tree_free(answer);
    fail(error, "process %d has another version of Bobbin; use the command that came with it",
         process->pid);
    return NULL;
}

static yajl_val member(yajl_val object, const char *key, yajl_type type)
{
    return object ? yajl_tree_get(object, (const char *[]){key, NULL}, type) : NULL;
}

int64_t answer_integer(yajl_val object, const char *key)
{
    yajl_val number = member(object, key, yajl_t_number);
    return YAJL_IS_INTEGER(number) && number->u.number.i > 0 ? number->u.number.i : 0;
}

const char *answer_text(yajl_val object, const char *key)
{
    yajl_val text = member(object, key, yajl_t_string);
    return text ? text->u.string : "";
}

yajl_val answer_item(yajl_val object, const char *key, size_t index)
{
    yajl_val array = member(object, key, yajl_t_array);
    return array && index < array->u.array.len ? array->u.array.values[index] : NULL;
}
