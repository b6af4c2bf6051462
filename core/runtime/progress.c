#include "runtime/progress.h"

#include "base/strings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* In microseconds: how often the terminal's line is drawn, and a plain line printed. */
enum { REDRAW_EVERY = 100000, PRINT_EVERY = 10000000 };
enum { DEFAULT_COLUMNS = 80 };

struct Progress {
    Verbosity verbosity;
    bool live; /* whether there is a line to redraw */
    int runs, runs_over;
    pthread_mutex_t lock;
    GQueue activities; /* oldest first */
    GHashTable *told;
};

struct Activity {
    Progress *progress;
    char *label;
    int64_t done, total;
    int64_t first_done, first_time; /* where the present count began, for the time left */
    int64_t printed;
    _Atomic int64_t updated;
};

static void append_time_left(GString *line, const Activity *activity)
{
    const double steps = (double)(activity->done - activity->first_done);
    if (steps <= 0)
        return;
    const double spent = (double)(activity->updated - activity->first_time) / G_USEC_PER_SEC;
    const double left = spent / steps * (double)(activity->total - activity->done);
    if (left < 100)
        g_string_append_printf(line, ", %.0f s left", MAX(left, 1));
    else if (left < 6000)
        g_string_append_printf(line, ", %.0f min left", left / 60);
    else
        g_string_append_printf(line, ", %.0f h left", left / 3600);
}

static GString *begin_line(const Progress *progress, const char *label)
{
    GString *line = g_string_new(NULL);
    if (progress->runs > 1)
        g_string_printf(line, "[%d/%d] ", progress->runs_over, progress->runs);
    return g_string_append(line, label);
}

static char *describe(const Activity *activity)
{
    g_autoptr(GString) line = begin_line(activity->progress, activity->label);
    if (activity->total > 0) {
        g_string_append_printf(line, ": %.0f%%", 100.0 * activity->done / activity->total);
        append_time_left(line, activity);
    } else if (activity->done > 0) {
        g_string_append_printf(line, ": %" PRId64 " so far", activity->done);
    }
    return printable(line->str);
}

static int terminal_columns(void)
{
    struct winsize size = {0};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : DEFAULT_COLUMNS;
}

/* The end of a line says the most, so a line that would wrap loses its start. */
static const char *fit_to_terminal(const char *line)
{
    int room = terminal_columns() - 1;
    const char *start = line + strlen(line);
    for (const char *before; (before = g_utf8_find_prev_char(line, start)); start = before)
        if ((room -= g_unichar_iswide(g_utf8_get_char(before)) ? 2 : 1) < 0)
            break;
    return start;
}

static void redraw(Progress *progress)
{
    if (!progress->live)
        return;
    const Activity *oldest = g_queue_peek_head(&progress->activities);
    g_autofree char *line = oldest ? describe(oldest) : g_strdup("");
    fprintf(stderr, "\r%s\033[K", fit_to_terminal(line));
}

static void print_line(Progress *progress, const char *line)
{
    g_autofree char *shown = printable(line);
    fprintf(stderr, "%s%s\n", progress->live ? "\r\033[K" : "", shown);
    redraw(progress);
}

static void progress_clear(void *data)
{
    Progress *progress = data;
    g_hash_table_unref(progress->told);
    pthread_mutex_destroy(&progress->lock);
}

Progress *progress_new(Verbosity verbosity, int runs, GHashTable *told)
{
    Progress *progress = kedge_object_new(sizeof *progress, progress_clear);
    progress->verbosity = verbosity;
    progress->live = verbosity == VERBOSITY_ALL && isatty(STDERR_FILENO) &&
                     g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    progress->runs = runs;
    progress->told = told ? g_hash_table_ref(told)
                          : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pthread_mutex_init(&progress->lock, NULL);
    return progress;
}

void progress_tell(Progress *progress, const char *label, MessageKind kind, const char *text)
{
    const bool warning = kind == MESSAGE_WARNING;
    if (progress->verbosity < (warning ? VERBOSITY_WARNINGS : VERBOSITY_ALL))
        return;
    char *line = g_strdup_printf("%s: %s%s%s", warning ? "warning" : "note", label ? label : "",
                                 label ? ": " : "", text);
    pthread_mutex_lock(&progress->lock);
    if (g_hash_table_add(progress->told, line))
        print_line(progress, line);
    pthread_mutex_unlock(&progress->lock);
}

void progress_stage_over(Progress *progress, const char *label, const StageRecord *record)
{
    for (guint i = 0; record->cached && i < record->messages->len; i++) {
        const Message *message = record->messages->pdata[i];
        progress_tell(progress, label, message->kind, message->text);
    }
    if (progress->verbosity < VERBOSITY_ALL || progress->live)
        return;

    char seconds[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(seconds, sizeof seconds, "%.2f", record->seconds);
    pthread_mutex_lock(&progress->lock);
    g_autoptr(GString) line = begin_line(progress, label);
    g_string_append_printf(line, ": %s s%s", seconds, record->cached ? " (cached)" : "");
    print_line(progress, line->str);
    pthread_mutex_unlock(&progress->lock);
}

void progress_run_over(Progress *progress, const char *name, const GError *error)
{
    pthread_mutex_lock(&progress->lock);
    progress->runs_over++;
    if (error && progress->runs > 1 && progress->verbosity >= VERBOSITY_WARNINGS) {
        g_autofree char *line = g_strdup_printf("run %s failed: %s", name, error->message);
        print_line(progress, line);
    }
    pthread_mutex_unlock(&progress->lock);
}

static void activity_clear(void *data)
{
    Activity *activity = data;
    Progress *progress = activity->progress;
    pthread_mutex_lock(&progress->lock);
    g_queue_remove(&progress->activities, activity);
    redraw(progress);
    pthread_mutex_unlock(&progress->lock);
    kedge_unref(progress);
    g_free(activity->label);
}

Activity *activity_new(Progress *progress, const char *label)
{
    Activity *activity = kedge_object_new(sizeof *activity, activity_clear);
    activity->progress = kedge_ref(progress);
    activity->label = g_strdup(label);
    activity->first_time = activity->printed = g_get_monotonic_time();
    pthread_mutex_lock(&progress->lock);
    g_queue_push_tail(&progress->activities, activity);
    redraw(progress);
    pthread_mutex_unlock(&progress->lock);
    return activity;
}

static void hear_message(void *owner, MessageKind kind, const char *text)
{
    const Activity *activity = owner;
    progress_tell(activity->progress, activity->label, kind, text);
}

static void advance(Activity *activity, int64_t done, int64_t total, int64_t now)
{
    if (total != activity->total || done < activity->done) {
        activity->first_done = done;
        activity->first_time = now;
    }
    activity->done = done;
    activity->total = total;
    activity->updated = now;
}

static void hear_progress(void *owner, int64_t done, int64_t total)
{
    Activity *activity = owner;
    Progress *progress = activity->progress;
    const int64_t now = g_get_monotonic_time();
    if (progress->verbosity < VERBOSITY_ALL || now - activity->updated < REDRAW_EVERY)
        return;

    pthread_mutex_lock(&progress->lock);
    advance(activity, total > 0 ? MIN(done, total) : done, total, now);
    if (progress->live) {
        redraw(progress);
    } else if (now - activity->printed >= PRINT_EVERY) {
        g_autofree char *line = describe(activity);
        print_line(progress, line);
        activity->printed = now;
    }
    pthread_mutex_unlock(&progress->lock);
}

const Listener activity_listener = {hear_message, hear_progress};
