#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>

enum { FOLDERS_OPEN_AT_ONCE = 16, CAUSE_GONE = -1 };

struct Output {
    char *path;
    char *draft; /* the temporary name, while the file has it */
    FILE *stream;
};

static void output_clear(void *data)
{
    const Output *output = data;
    if (output->stream)
        fclose(output->stream);
    if (output->draft)
        g_unlink(output->draft);
    g_free(output->draft);
    g_free(output->path);
}

static bool cannot_write(KedgeContext *context, const Output *output, int cause)
{
    const bool full = cause == ENOSPC || cause == EDQUOT;
    return kedge_fail(context, "cannot write %s: %s%s", output->path, g_strerror(cause),
                      full ? "; free some space, or write to another disk" : "");
}

Output *output_open(KedgeContext *context, const char *folder, const char *name)
{
    if (!kedge_ok(context))
        return NULL;
    kedge_auto Output *output = kedge_object_new(sizeof *output, output_clear);
    output->path = g_build_filename(folder, name, NULL);

    g_autofree char *draft = g_build_filename(folder, ".draft-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        cannot_write(context, output, errno);
        return NULL;
    }
    output->draft = g_steal_pointer(&draft);
    output->stream = fdopen(descriptor, "w");
    if (!output->stream) {
        cannot_write(context, output, errno);
        g_close(descriptor, NULL);
        return NULL;
    }
    return g_steal_pointer(&output);
}

FILE *output_stream(const Output *output)
{
    return output->stream;
}

/* Returns 0, or the cause of the stream's failure. */
static int close_stream(FILE *stream)
{
    /* A stream remembers that a write failed but not why, so another write finds out. */
    if (ferror(stream)) {
        const int cause = fputc('\n', stream) == EOF || fflush(stream) != 0 ? errno : CAUSE_GONE;
        fclose(stream);
        return cause;
    }
    return fclose(stream) == 0 ? 0 : errno;
}

bool output_finish(KedgeContext *context, Output *output)
{
    const int cause = close_stream(g_steal_pointer(&output->stream));
    if (cause == CAUSE_GONE)
        return kedge_fail(context,
                          "cannot write %s: a write failed, though the next did not; the disk may "
                          "have been full for a moment",
                          output->path);
    if (cause != 0)
        return cannot_write(context, output, cause);
    if (!kedge_ok(context))
        return false;
    if (g_rename(output->draft, output->path) != 0)
        return cannot_write(context, output, errno);
    g_free(g_steal_pointer(&output->draft));
    return true;
}

bool folder_create(KedgeContext *context, const char *path)
{
    if (g_mkdir_with_parents(path, 0777) != 0)
        return kedge_fail(context, "cannot make the folder %s: %s", path, g_strerror(errno));
    return kedge_ok(context);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

bool folder_remove(const char *path)
{
    return nftw(path, remove_entry, FOLDERS_OPEN_AT_ONCE, FTW_DEPTH | FTW_PHYS) == 0;
}
