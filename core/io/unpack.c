/* A stack of layers. The lowest is the file on disk. Where a layer's bytes start as a compressed
 * file or an archive does, libarchive reads them, and its current entry is the next layer. Plain
 * files never meet libarchive, which would take some of them for mtree or uuencoded data. */
#include "io/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

enum {
    DEEPEST = 4,            /* layers of packing */
    START_BYTES = 512,      /* enough to know any packing by */
    BLOCK_BYTES = 64 << 10, /* handed to libarchive at a time */
    FREE_BYTES = 64 << 20,  /* that any file may unpack to */
    HIGHEST_RATIO = 250,    /* beyond those; text shrinks about fivefold, and gzip's most is 1030 */
};

typedef struct {
    Unpacker *unpacker;
    struct archive *archive; /* NULL for the file on disk */
    char *member;            /* the path of the current entry; NULL before the first */
    char start[START_BYTES]; /* of that entry, read ahead */
    size_t start_length, start_used;
    char *block; /* for the layer above */
} Layer;

struct Unpacker {
    KedgeContext *context;
    const ListedFile *file;
    int descriptor;
    Layer layers[DEEPEST + 1];
    int top;
    int64_t unpacked; /* bytes, from all layers */
};

static const char *const compression_suffixes[] = {".gz", ".bz2", ".xz", ".zst", ".lz4", NULL};

/* Zip files whose members are no documents. */
static const char *const package_suffixes[] = {".docx", ".xlsx", ".xlsm", ".pptx", ".odt", ".ods",
                                               ".odp",  ".epub", ".jar",  ".npz",  NULL};

static const struct {
    size_t offset, length;
    const char *bytes;
} signatures[] = {
    {0, 3, "\x1f\x8b\x08"},     /* gzip */
    {4, 6, "1AY&SY"},           /* bzip2 */
    {0, 6, "\3757zXZ\0"},       /* xz */
    {0, 4, "\x28\xb5\x2f\xfd"}, /* Zstandard */
    {0, 4, "\x04\x22\x4d\x18"}, /* LZ4 */
    {0, 4, "PK\3\4"},           /* zip */
    {257, 6, "ustar\0"},        /* POSIX tar */
    {257, 8, "ustar  \0"},      /* GNU tar */
};

static size_t suffix_length(const char *name, const char *const *suffixes)
{
    const char *dot = strrchr(name, '.');
    for (; dot && *suffixes; suffixes++)
        if (g_ascii_strcasecmp(dot, *suffixes) == 0)
            return strlen(dot);
    return 0;
}

char *without_compression_suffix(const char *name)
{
    return g_strndup(name, strlen(name) - suffix_length(name, compression_suffixes));
}

static bool is_packed(const Layer *layer)
{
    if (suffix_length(layer->archive ? layer->member : layer->unpacker->file->path,
                      package_suffixes))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        const size_t offset = signatures[i].offset, length = signatures[i].length;
        if (offset + length <= layer->start_length &&
            memcmp(layer->start + offset, signatures[i].bytes, length) == 0)
            return true;
    }
    return false;
}

static bool fail_layer(const Layer *layer)
{
    const Unpacker *unpacker = layer->unpacker;
    if (!layer->archive)
        return kedge_fail(unpacker->context, "%s: %s", unpacker->file->path, g_strerror(errno));
    const char *reason = archive_error_string(layer->archive);
    return kedge_fail(unpacker->context, "%s: cannot be unpacked (%s); is it damaged or cut short?",
                      unpacker->file->path, reason ? reason : "bad data");
}

static bool count_unpacked(Unpacker *unpacker, int64_t bytes)
{
    unpacker->unpacked += bytes;
    if (unpacker->unpacked > FREE_BYTES &&
        unpacker->unpacked / HIGHEST_RATIO > unpacker->file->bytes)
        return kedge_fail(unpacker->context,
                          "%s: unpacks to over %d times its size, which real data does not; if "
                          "you trust the file, unpack it first",
                          unpacker->file->path, HIGHEST_RATIO);
    return kedge_ok(unpacker->context);
}

static size_t read_layer(Layer *layer, char *bytes, size_t size)
{
    Unpacker *unpacker = layer->unpacker;
    size_t done = MIN(size, layer->start_length - layer->start_used);
    memcpy(bytes, layer->start + layer->start_used, done);
    layer->start_used += done;

    while (done < size && kedge_ok(unpacker->context)) {
        const ssize_t got =
            layer->archive
                ? archive_read_data(layer->archive, bytes + done, size - done)
                : TEMP_FAILURE_RETRY(read(unpacker->descriptor, bytes + done, size - done));
        if (got < 0)
            fail_layer(layer);
        if (got <= 0 || (layer->archive && !count_unpacked(unpacker, got)))
            break;
        done += (size_t)got;
    }
    return done;
}

static la_ssize_t feed(struct archive *archive G_GNUC_UNUSED, void *data, const void **block)
{
    Layer *below = data;
    *block = below->block;
    const size_t length = read_layer(below, below->block, BLOCK_BYTES);
    return kedge_ok(below->unpacker->context) ? (la_ssize_t)length : ARCHIVE_FATAL;
}

static bool push_layer(Unpacker *unpacker)
{
    if (unpacker->top == DEEPEST)
        return kedge_fail(unpacker->context, "%s: is packed more than %d deep; unpack it first",
                          unpacker->file->path, DEEPEST);
    Layer *below = &unpacker->layers[unpacker->top];
    Layer *layer = &unpacker->layers[++unpacker->top];
    *layer = (Layer){.unpacker = unpacker, .archive = archive_read_new()};
    if (!below->block)
        below->block = g_malloc(BLOCK_BYTES);

    archive_read_support_filter_gzip(layer->archive);
    archive_read_support_filter_bzip2(layer->archive);
    archive_read_support_filter_xz(layer->archive);
    archive_read_support_filter_zstd(layer->archive);
    archive_read_support_filter_lz4(layer->archive);
    archive_read_support_format_tar(layer->archive);
    archive_read_support_format_zip_streamable(layer->archive);
    archive_read_support_format_raw(layer->archive);
    archive_read_support_format_empty(layer->archive);
    return archive_read_open(layer->archive, below, NULL, feed, NULL) == ARCHIVE_OK ||
           fail_layer(layer);
}

static void layer_clear(Layer *layer)
{
    archive_read_free(layer->archive);
    g_free(layer->member);
    g_free(layer->block);
}

/* libarchive turns names into the thread's character set, and loses those that do not fit. */
static int read_header(const Layer *layer, bool *regular, char **name)
{
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t usual = uselocale(utf8);
    struct archive_entry *entry = NULL;
    const int status = archive_read_next_header(layer->archive, &entry);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        const char *path = archive_entry_pathname(entry);
        *name = g_strdup(path ? path : "unnamed");
        *regular = archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry);
    }
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
    return status;
}

/* libarchive would skip the rest by itself, but with no count kept and no way to interrupt it. */
static void drain(Layer *layer)
{
    char bytes[BLOCK_BYTES / 4];
    while (layer->member && read_layer(layer, bytes, sizeof bytes) == sizeof bytes)
        continue;
}

static char *member_path(const Layer *layer, const char *name)
{
    const char *outer = layer[-1].member;
    if (archive_format(layer->archive) == ARCHIVE_FORMAT_RAW)
        return g_strdup(outer);
    return g_build_filename(outer, g_str_has_prefix(name, "./") ? name + 2 : name, NULL);
}

static bool next_entry(Layer *layer)
{
    for (bool regular = false; !regular;) {
        drain(layer);
        if (!count_unpacked(layer->unpacker, START_BYTES))
            return false;
        g_autofree char *name = NULL;
        const int status = read_header(layer, &regular, &name);
        if (!name)
            return status != ARCHIVE_EOF && fail_layer(layer);
        g_free(layer->member);
        layer->member = member_path(layer, name);
    }
    return true;
}

static bool advance(Layer *layer)
{
    if (layer->archive)
        return next_entry(layer);
    if (layer->member)
        return false;
    layer->member = g_strdup("");
    return true;
}

bool unpacker_next(Unpacker *unpacker)
{
    while (kedge_ok(unpacker->context)) {
        Layer *layer = &unpacker->layers[unpacker->top];
        if (!advance(layer)) {
            if (unpacker->top == 0)
                return false;
            layer_clear(&unpacker->layers[unpacker->top--]);
            continue;
        }
        char start[START_BYTES];
        layer->start_length = read_layer(layer, start, sizeof start);
        layer->start_used = 0;
        memcpy(layer->start, start, layer->start_length);
        if (!is_packed(layer))
            return kedge_ok(unpacker->context);
        push_layer(unpacker);
    }
    return false;
}

const char *unpacker_member(const Unpacker *unpacker)
{
    return unpacker->layers[unpacker->top].member;
}

size_t unpacker_read(Unpacker *unpacker, char *bytes, size_t size)
{
    return read_layer(&unpacker->layers[unpacker->top], bytes, size);
}

int64_t unpacker_position(const Unpacker *unpacker)
{
    return lseek(unpacker->descriptor, 0, SEEK_CUR);
}

bool unpacker_can_seek(const Unpacker *unpacker)
{
    return unpacker->top == 0;
}

void unpacker_seek(Unpacker *unpacker, int64_t offset)
{
    Layer *disk = &unpacker->layers[0];
    disk->start_used = disk->start_length;
    if (lseek(unpacker->descriptor, offset, SEEK_SET) < 0)
        fail_layer(disk);
}

static void unpacker_clear(void *data)
{
    Unpacker *unpacker = data;
    for (int i = unpacker->top; i >= 0; i--)
        layer_clear(&unpacker->layers[i]);
    close(unpacker->descriptor);
}

Unpacker *unpacker_open(KedgeContext *context, const ListedFile *file)
{
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        kedge_fail(context, "%s: %s", file->path, g_strerror(errno));
        return NULL;
    }
    Unpacker *unpacker = kedge_object_new(sizeof *unpacker, unpacker_clear);
    unpacker->context = context;
    unpacker->file = file;
    unpacker->descriptor = descriptor;
    unpacker->layers[0].unpacker = unpacker;
    return unpacker;
}
