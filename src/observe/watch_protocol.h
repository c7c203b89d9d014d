/* What `bobbin top` and `bobbin record` say to a watched process.
 *
 * A client connects, sends one request in one message, and reads one JSON object, up to the end of
 * the stream. No connection lasts, so the process need not notice that a client has died: what a
 * request switches on goes off again after WATCH_LEASE, unless another request renews it. */
#ifndef BOBBIN_OBSERVE_WATCH_PROTOCOL_H
#define BOBBIN_OBSERVE_WATCH_PROTOCOL_H

#include <bobbin/base.h>

/* How the socket's name starts. The process's number and a hyphen follow. */
#define WATCH_SOCKET "bobbin-watch-"

/* Every answer has it, as "version". */
#define WATCH_VERSION 1

#define WATCH_LEASE BOBBIN_SEC(5)

/* These two are answered as in sample.h. */
#define WATCH_LIST "list"
#define WATCH_SAMPLE "sample" /* and time the pools */

/* These are answered with "status", a bobbin_status, and "errno". All renew every recording. */
#define WATCH_RECORD "record " /* a pool's number follows, and a regular file is attached */
#define WATCH_STOP "stop "     /* a pool's number follows */
#define WATCH_RENEW "renew"

#endif
