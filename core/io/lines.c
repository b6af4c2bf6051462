/* Lines are cut in place in a window on the file, so ASCII and UTF-8 are never copied. UTF-16 and
 * named encodings pass through iconv on their way into the window. Otherwise each line is checked
 * by itself, since a file may be ASCII for gigabytes before it shows what it is. */
#include "io/lines.h"

#include "base/context.h"
#include "io/encoding.h"

#include <errno.h>
#include <kedge/source.h>
#include <string.h>

enum {
    CHUNK_BYTES = 64 << 10,       /* read at a time */
    ROOM_BYTES = 4 * CHUNK_BYTES, /* that a chunk may convert to */
    PEEK_BYTES = 1 << 20,
    WIDEST_STRAY = 3, /* bytes of UTF-8 for one of Windows-1252 */
};

static const char byte_order_mark[] = "\xef\xbb\xbf";

/* The part of a file that was skipped. */
typedef struct {
    int64_t begin, end;   /* in bytes; `begin` rises as they are counted */
    int64_t bytes, lines; /* all its bytes, and the lines counted so far */
    int64_t lines_before;
} Gap;

struct Lines {
    KedgeContext *context;
    char *named_encoding; /* or NULL */

    Unpacker *unpacker;
    const char *path;
    LineTally tally;
    Gap gap;
    bool exhausted;   /* the window holds the end of the file */
    bool undecodable; /* it ends where the file breaks its encoding */

    const char *encoding; /* of the current file, if it has a converter */
    GIConv converter;
    char raw[CHUNK_BYTES]; /* read but not converted */
    size_t raw_length;

    char *window; /* [begin, end) is unread, and a NUL follows */
    size_t begin, end, capacity;
    GString *mended; /* the last line, if it had stray bytes */
};

static void count_gap(Lines *lines)
{
    Gap *gap = &lines->gap;
    const int64_t resume = unpacker_position(lines->unpacker);
    unpacker_seek(lines->unpacker, gap->begin);
    char chunk[CHUNK_BYTES], previous = '\0';
    for (size_t length;
         (length = unpacker_read(lines->unpacker, chunk, MIN(CHUNK_BYTES, gap->end - gap->begin)));
         gap->begin += (int64_t)length)
        for (size_t i = 0; i < length; previous = chunk[i++])
            gap->lines += chunk[i] == '\r' || (chunk[i] == '\n' && previous != '\r');
    unpacker_seek(lines->unpacker, resume);
}

int64_t lines_number(Lines *lines, int64_t nth)
{
    if (nth <= lines->gap.lines_before)
        return nth;
    if (lines->gap.begin < lines->gap.end)
        count_gap(lines);
    return nth + lines->gap.lines;
}

/* "FILE:LINE: the line", for g_free(). */
static char *name_line(Lines *lines, int64_t nth)
{
    return g_strdup_printf("%s:%" PRId64 ": the line", lines->path, lines_number(lines, nth));
}

static bool fail_next_line(Lines *lines, const char *reason)
{
    g_autofree char *line = name_line(lines, lines->tally.lines + 1);
    return kedge_fail(lines->context, "%s %s", line, reason);
}

/* Looks before it names the line, since that may take long. */
static bool require_memory(Lines *lines, int64_t nth, size_t bytes)
{
    if ((int64_t)bytes <= account_available(context_account(lines->context)))
        return true;
    g_autofree char *line = name_line(lines, nth);
    return kedge_require_memory(lines->context, (double)bytes, line, "break it into shorter ones");
}

/* Moves the unread bytes to the front of a window that can take one more chunk. */
static bool make_room(Lines *lines)
{
    const size_t unread = lines->end - lines->begin;
    if (unread > KEDGE_LONGEST_TEXT)
        return fail_next_line(lines, "is longer than the limit of 1 GiB");

    if (unread + ROOM_BYTES >= lines->capacity) {
        const size_t capacity = MIN(2 * unread, KEDGE_LONGEST_TEXT) + ROOM_BYTES + 1;
        require_memory(lines, lines->tally.lines + 1, capacity);
        char *wider = kedge_array(lines->context, char, capacity);
        if (!wider)
            return false;
        memcpy(wider, lines->window + lines->begin, unread);
        kedge_unref(lines->window);
        lines->window = wider;
        lines->capacity = capacity;
    } else if (lines->begin > 0) {
        memmove(lines->window, lines->window + lines->begin, unread);
    }
    lines->begin = 0;
    lines->end = unread;
    return true;
}

static void convert_chunk(Lines *lines)
{
    lines->raw_length += unpacker_read(lines->unpacker, lines->raw + lines->raw_length,
                                       CHUNK_BYTES - lines->raw_length);
    const bool last = lines->raw_length < CHUNK_BYTES;

    char *in = lines->raw, *out = lines->window + lines->end;
    size_t room = ROOM_BYTES;
    const bool stopped =
        g_iconv(lines->converter, &in, &lines->raw_length, &out, &room) == (size_t)-1;
    lines->undecodable = stopped && (errno == EILSEQ || (errno == EINVAL && last));
    lines->exhausted = lines->undecodable || (last && !stopped);
    lines->end += ROOM_BYTES - room;
    memmove(lines->raw, in, lines->raw_length);
}

static void blank_zeros(Lines *lines, char *from)
{
    char *const end = lines->window + lines->end;
    for (; (from = memchr(from, 0, (size_t)(end - from))); lines->tally.zeros++)
        *from = ' ';
    *end = '\0';
}

/* Brings more of the file into the window. False if there is none, and on failure. */
static bool read_more(Lines *lines)
{
    if (lines->exhausted || !make_room(lines))
        return false;
    char *const fresh = lines->window + lines->end;
    if (lines->converter) {
        convert_chunk(lines);
    } else {
        const size_t got = unpacker_read(lines->unpacker, lines->window + lines->end, CHUNK_BYTES);
        lines->end += got;
        lines->exhausted = got < CHUNK_BYTES;
    }
    blank_zeros(lines, fresh);
    return kedge_ok(lines->context);
}

static GIConv open_converter(KedgeContext *context, const char *encoding)
{
    GIConv converter = g_iconv_open("UTF-8", encoding);
    if (converter != (GIConv)-1)
        return converter;
    kedge_fail(context, "unknown encoding '%s'; `iconv --list` names the known ones", encoding);
    return NULL;
}

bool lines_start(Lines *lines, Unpacker *unpacker, const char *path)
{
    g_clear_pointer(&lines->converter, g_iconv_close);
    kedge_unref(lines->unpacker);
    lines->unpacker = kedge_ref(unpacker);
    lines->path = path;
    lines->tally = (LineTally){0};
    lines->gap = (Gap){0};
    lines->begin = lines->end = 0;
    lines->undecodable = false;

    const size_t length = unpacker_read(unpacker, lines->raw, CHUNK_BYTES);
    const char *wide = wide_encoding(lines->raw, length);
    lines->encoding = wide ? wide : lines->named_encoding;
    if (lines->encoding) {
        lines->raw_length = length;
        lines->exhausted = false;
        lines->converter = open_converter(lines->context, lines->encoding);
        return lines->converter && read_more(lines) && lines->tally.zeros <= (int64_t)length / 50;
    }
    lines->end = length;
    lines->exhausted = length < CHUNK_BYTES;
    blank_zeros(lines, memcpy(lines->window, lines->raw, length));
    return kedge_ok(lines->context) && !looks_binary(lines->raw, length);
}

/* The length of the line at the window's start. Afterwards the window holds the line and the two
 * bytes after it, as far as the file has them. */
static size_t find_line(Lines *lines)
{
    size_t length = 0;
    do {
        length += strcspn(lines->window + lines->begin + length, "\r\n");
    } while (lines->begin + length + 2 > lines->end && read_more(lines));
    return length;
}

static size_t ending_length(const char *ending)
{
    return ending[0] == '\r' && ending[1] == '\n' ? 2 : ending[0] != '\0';
}

/* Files that were joined keep their byte-order marks, so any line may start with one. */
static size_t mark_length(const char *line)
{
    const size_t length = sizeof byte_order_mark - 1;
    return strncmp(line, byte_order_mark, length) == 0 ? length : 0;
}

static char *as_utf8(Lines *lines, char *line, size_t *length)
{
    const size_t ascii = ascii_length(line, *length);
    if (ascii == *length)
        return line;
    if (g_utf8_validate_len(line + ascii, *length - ascii, NULL)) {
        lines->tally.utf8_lines++;
        return line;
    }
    if (!require_memory(lines, lines->tally.lines, WIDEST_STRAY * *length))
        return NULL;
    if (lines->tally.strays == 0)
        lines->tally.first_stray_line = lines->tally.lines;
    lines->tally.strays += append_as_utf8(g_string_truncate(lines->mended, 0), line, *length);
    *length = lines->mended->len;
    return lines->mended->str;
}

char *lines_next(Lines *lines, size_t *length)
{
    const size_t found = find_line(lines);
    char *line = lines->window + lines->begin;
    const size_t ending = ending_length(line + found);
    if (ending == 0 && lines->undecodable) {
        g_autofree char *reason =
            g_strdup_printf("is not valid %s; set 'encoding'", lines->encoding);
        fail_next_line(lines, reason);
    }
    const size_t mark = mark_length(line);
    if (found - mark + ending == 0 || !kedge_ok(lines->context))
        return NULL;

    line[found] = '\0';
    lines->begin += found + ending;
    lines->tally.lines++;
    lines->tally.bytes += (int64_t)(found + ending);
    *length = found - mark;
    return as_utf8(lines, line + mark, length);
}

char *lines_peek(Lines *lines)
{
    while (lines->end - lines->begin < PEEK_BYTES && read_more(lines))
        continue;

    GString *text = g_string_new(NULL);
    const char *line = lines->window + lines->begin;
    const char *const limit = line + MIN(lines->end - lines->begin, PEEK_BYTES);
    while (line < limit) {
        line += mark_length(line);
        const size_t length = strcspn(line, "\r\n");
        append_as_utf8(text, line, MIN(length, PEEK_BYTES));
        line += length;
        if (length <= PEEK_BYTES && (*line || lines->exhausted))
            g_string_append_c(text, '\n');
        line += ending_length(line);
    }
    return g_string_free(text, false);
}

const LineTally *lines_tally(const Lines *lines)
{
    return &lines->tally;
}

int64_t lines_offset(const Lines *lines)
{
    return lines->tally.bytes + lines->gap.bytes;
}

bool lines_can_skip(const Lines *lines)
{
    return !lines->converter && unpacker_can_seek(lines->unpacker);
}

void lines_skip_to(Lines *lines, int64_t offset)
{
    const int64_t here = lines_offset(lines);
    lines->gap = (Gap){here, offset, offset - here, .lines_before = lines->tally.lines};
    lines->begin = lines->end = 0;
    *lines->window = '\0';
    lines->exhausted = false;
    unpacker_seek(lines->unpacker, offset);
}

static void lines_clear(void *data)
{
    Lines *lines = data;
    kedge_unref(lines->unpacker);
    g_free(lines->named_encoding);
    g_clear_pointer(&lines->converter, g_iconv_close);
    kedge_unref(lines->window);
    g_string_free(lines->mended, true);
}

Lines *lines_new(KedgeContext *context, const char *encoding)
{
    kedge_auto Lines *lines = kedge_object_new(sizeof *lines, lines_clear);
    lines->context = context;
    lines->named_encoding = g_strdup(encoding);
    lines->converter = encoding ? open_converter(context, encoding) : NULL;
    lines->mended = g_string_new(NULL);
    lines->exhausted = true;
    lines->capacity = ROOM_BYTES + CHUNK_BYTES;
    lines->window = kedge_array(context, char, lines->capacity);
    return lines->window ? kedge_ref(lines) : NULL;
}
