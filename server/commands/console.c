#include "server/commands/console.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "core/log.h"
#include "server/commands/completion.h"
#include "server/commands/line_editor.h"
#include "server/commands/place_names.h"

/* The thread puts one question to the loop at a time and waits for its answer, so a flood of input queues in
 * the pipe and not here. */
typedef struct {
    commands *all;
    pthread_t thread;
    bool running;
    int stop_signal; /* an eventfd */

    pthread_mutex_t lock;
    pthread_cond_t answered;
    bool stopping;
    const char *question; /* NULL once answered */
    bool wants_completions, expects_place;
    GStrv completions;
    size_t completion_start;
} console;

static void answer(server *srv G_GNUC_UNUSED, void *context)
{
    console *con = context;
    pthread_mutex_lock(&con->lock);
    if (con->question && !con->wants_completions)
        registry_run(con->all, NULL, con->question);
    else if (con->question && commands_expect_place(con->all, NULL, con->question, &con->completion_start))
        con->expects_place = true;
    else if (con->question)
        con->completions = commands_complete(con->all, NULL, con->question, &con->completion_start);
    con->question = NULL;
    pthread_cond_signal(&con->answered);
    pthread_mutex_unlock(&con->lock);
}

static void ask(console *con, const char *line, bool wants_completions)
{
    pthread_mutex_lock(&con->lock);
    con->question = line;
    con->wants_completions = wants_completions;
    con->expects_place = false;
    if (!con->stopping)
        server_post(con->all->srv, answer, con);
    while (con->question && !con->stopping)
        pthread_cond_wait(&con->answered, &con->lock);
    con->question = NULL;
    pthread_mutex_unlock(&con->lock);
}

static void run_line(const char *line, void *con)
{
    g_autofree char *printable =
        text_printable(line + (g_str_has_prefix(line, "\ufeff") ? strlen("\ufeff") : 0));
    ask(con, printable, false);
}

static GStrv complete_line(const char *line, size_t *start, void *context)
{
    console *con = context;
    ask(con, line, true);
    *start = con->completion_start;
    if (con->expects_place)
        return place_names_complete(server_generator(con->all->srv), line + *start, (map_point){0, 0});
    return g_steal_pointer(&con->completions);
}

static void read_plain_lines(console *con)
{
    struct pollfd sources[] = {{con->stop_signal, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    g_autoptr(GString) line = g_string_new(NULL);
    char bytes[4096];
    while (poll(sources, G_N_ELEMENTS(sources), -1) > 0 && !sources[0].revents) {
        ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
        if (count == 0 || (count < 0 && errno != EAGAIN)) {
            run_line(line->str, con);
            return;
        }
        for (ssize_t i = 0; i < count; i++) {
            if (bytes[i] == '\n') {
                run_line(line->str, con);
                g_string_truncate(line, 0);
            } else if (line->len < 2 * COMMAND_MAX_BYTES) { /* enough for it to be refused as too long */
                g_string_append_c(line, bytes[i]);
            }
        }
    }
}

static void *read_input(void *context)
{
    console *con = context;
    /* Signals are the loop's. With SIGTTIN blocked, a server in the background fails to read, and runs on. */
    sigset_t every;
    sigfillset(&every);
    pthread_sigmask(SIG_BLOCK, &every, NULL);

    if (isatty(STDERR_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp())
        line_editor_run(&(line_handler){run_line, complete_line, con}, con->stop_signal);
    else
        read_plain_lines(con);
    return NULL;
}

static void on_first_turn(server *srv G_GNUC_UNUSED, void *context)
{
    console *con = context;
    con->running = !con->stopping && pthread_create(&con->thread, NULL, read_input, con) == 0;
}

static void on_stopping(void *context)
{
    console *con = context;
    pthread_mutex_lock(&con->lock);
    con->stopping = true;
    pthread_cond_signal(&con->answered);
    pthread_mutex_unlock(&con->lock);
    eventfd_write(con->stop_signal, 1);
    if (con->running)
        pthread_join(con->thread, NULL);
}

static void on_free(void *context)
{
    g_autofree console *con = context;
    close(con->stop_signal);
    pthread_cond_destroy(&con->answered);
    pthread_mutex_destroy(&con->lock);
}

bool console_start(commands *all, error *err)
{
    static const server_hooks hooks = {.stopping = on_stopping, .free = on_free};
    int stop_signal = eventfd(0, EFD_CLOEXEC);
    if (stop_signal < 0)
        return error_set(err, "cannot start the console: %s", g_strerror(errno));
    console *con = g_new(console, 1);
    *con = (console){.all = all,
                     .stop_signal = stop_signal,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .answered = PTHREAD_COND_INITIALIZER};
    server_add_hooks(all->srv, &hooks, con);
    server_post(all->srv, on_first_turn, con);
    return true;
}
