/* Downloads into cache/downloads, on a thread of their own. Nothing in the cache is fetched again.
 * Any thread may call these, also one that may open no socket, except for `downloads_open`. */
#pragma once
#include <stdint.h>

#include "config/settings.h"

typedef struct downloads downloads;

/* What a body may be, judged by its first bytes. */
enum {
    BODY_TIFF = 1 << 0,
    BODY_PNG = 1 << 1,
    BODY_WEBP = 1 << 2,
    BODY_JPEG = 1 << 3,
    BODY_JSON = 1 << 4,
    BODY_PBF = 1 << 5,
    BODY_GLB = 1 << 6,
    BODY_RASTER = BODY_TIFF | BODY_PNG | BODY_WEBP | BODY_JPEG,
};

/* How a host wants to be treated. Zeros: 4 connections, 50 requests a second, and the pause that it asks for.
 */
typedef struct {
    int connections;
    int interval_ms; /* between the starts of two requests */
    int pause_s;     /* at least, after a 429 */
} host_manners;

/* Only `url` and `label` are needed. Everything is copied. */
typedef struct {
    const char *url;         /* the service's own address. Further ones, after spaces, are its mirrors */
    const char *label;       /* for people: "heights from Mapterhorn" */
    const char *form;        /* URL-encoded fields to POST */
    uint64_t offset, length; /* a range, which the file's end may cut short; length 0: the whole */
    unsigned bodies;         /* 0: anything. A range that starts later in the file is not judged */
    /* Looks at a whole body before it is cached, on a thread where it holds up no transfer. */
    bool (*check)(const char *path, error *err);
    bool may_be_absent;  /* 404, 204 and S3's NoSuchKey mean no coverage, unless data is cached */
    bool is_slow;        /* the service may think six times as long as the `timeout` setting allows */
    bool is_large;       /* a cut transfer is resumed, also by the next process */
    bool is_ordered;     /* by the admin, and so exempt from the hourly limit */
    bool is_kept;        /* the size budget never removes it */
    uint64_t most_bytes; /* 0: 64 MB */
    int64_t fresh_since; /* as g_get_real_time(): what was fetched earlier counts as not cached */
    int32_t priority;    /* as in core/pool.h; among equals, what was asked for last goes first */
    host_manners manners;
} download_request;

typedef enum {
    DOWNLOAD_PENDING, /* queued or under way */
    DOWNLOAD_DATA,
    DOWNLOAD_ABSENT, /* the service confirms that it has nothing; asked again after 30 days */
    DOWNLOAD_FAILED, /* for now: it is tried again, after growing pauses, for as long as it is asked for */
} download_state;

typedef struct {
    download_state state;
    char path[4096];    /* of the data, which stays for at least a minute */
    uint64_t size;      /* of the data; while pending, what has come */
    uint64_t file_size; /* of the whole of which this is a range; while pending, what is expected, or 0 */
    int64_t fetched;    /* as g_get_real_time() */
    error why;          /* of a failure, with the label and the host */
} download_result;

/* `config` must outlive the result. Nothing is written until something is fetched. */
downloads *downloads_open(const download_settings *config, const char *folder);
/* Breaks off the transfers. Nobody may be waiting. Accepts NULL. */
void downloads_close(downloads *net);

/* Never waits, and costs a `stat`. Queues what the cache lacks; when offline, that is a failure. */
download_state download_ask(downloads *net, const download_request *request, download_result *out);
/* The same for whoever only watches: it keeps the request alive, without moving it up the queue. */
download_state download_follow(downloads *net, const download_request *request, download_result *out);
/* The same, but queues nothing: what is neither cached nor failing is pending. */
download_state download_peek(downloads *net, const download_request *request, download_result *out);
/* For commands and threads of one's own, never for the pool's workers. Waits for as long as a transfer makes
 * progress, and through failures whose next try is due within `patience_s` of the call. What is waited for
 * is exempt from the hourly limit. */
download_state download_wait(downloads *net, const download_request *request, int patience_s,
                             download_result *out);
/* Removes cached data that turned out to be unreadable, and treats that as a failed try. */
void download_reject(downloads *net, const download_request *request, const char *reason);
/* Makes every wait, now and later, end in failure, so that their threads can be joined. */
void downloads_interrupt(downloads *net);
bool downloads_are_interrupted(downloads *net);

/* Called after every try that ends, however it ends, on a thread of the downloads, and at an interruption. It
 * must return soon, and may ask for more. It is never called once `downloads_unlisten` has returned. */
typedef void download_listener(void *context);
void downloads_listen(downloads *net, download_listener *listener, void *context);
void downloads_unlisten(downloads *net, download_listener *listener, void *context);

typedef struct {
    uint64_t requests, bytes; /* since opening; bytes as they came over the network */
    uint64_t settled;         /* grows whenever data or "no coverage" arrives */
    int pending, failing;
} download_totals;

download_totals downloads_totals(downloads *net);
/* "Fetching heights from Mapterhorn (12), the map of Monaco (41%); waiting for land cover (why)", or NULL
 * when there is nothing to tell. The caller frees it. */
char *downloads_in_words(downloads *net);
/* The same in a line that fits the game's action bar. */
char *downloads_in_brief(downloads *net);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(downloads, downloads_close)
