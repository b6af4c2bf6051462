#include "io/cut.h"

#include "io/lines.h"

int64_t cut_find(KedgeContext *context, const ListedFile *file, int64_t from, int64_t limit,
                 KedgeCutFunc may_cut, const void *data)
{
    kedge_auto Unpacker *unpacker = unpacker_open(context, file);
    kedge_auto Lines *lines = lines_new(context, NULL);
    if (!unpacker || !lines || !unpacker_next(unpacker) ||
        !lines_start(lines, unpacker, file->path))
        return INT64_MAX;

    size_t length;
    lines_skip_to(lines, from);
    lines_next(lines, &length); /* most likely the end of a line only */
    g_autofree char *before = g_strdup(lines_next(lines, &length));
    for (int64_t offset; before && (offset = lines_offset(lines)) <= limit;) {
        const char *after = lines_next(lines, &length);
        if (after && (!may_cut || may_cut(before, after, data)))
            return offset;
        g_free(before);
        before = g_strdup(after);
    }
    return INT64_MAX;
}
