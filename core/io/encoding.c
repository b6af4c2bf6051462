#include "io/encoding.h"

#include <string.h>

enum { SAMPLE_BYTES = 8192 };

static bool starts_with(const char *bytes, size_t length, const char *mark, size_t mark_length)
{
    return length >= mark_length && memcmp(bytes, mark, mark_length) == 0;
}

/* Without a byte-order mark, UTF-16 shows by its ASCII characters, of which any script has some as
 * spaces and line breaks: their zero bytes all fall on one side. */
static const char *unmarked_utf16(const unsigned char *bytes, size_t length)
{
    size_t little = 0, big = 0;
    const size_t units = MIN(length, SAMPLE_BYTES) / 2;
    for (size_t i = 0; i < units; i++) {
        const unsigned char first = bytes[2 * i], second = bytes[2 * i + 1];
        const unsigned char sum = first | second;
        if (first && second)
            continue;
        if (sum < ' ' && !g_ascii_isspace(sum))
            return NULL;
        little += second == 0;
        big += first == 0;
    }
    if (little > units / 10 + 10 * big)
        return "UTF-16LE";
    return big > units / 10 + 10 * little ? "UTF-16BE" : NULL;
}

const char *wide_encoding(const char *start, size_t length)
{
    if (starts_with(start, length, "\xff\xfe\0\0", 4))
        return "UTF-32LE";
    if (starts_with(start, length, "\0\0\xfe\xff", 4))
        return "UTF-32BE";
    if (starts_with(start, length, "\xff\xfe", 2))
        return "UTF-16LE";
    if (starts_with(start, length, "\xfe\xff", 2))
        return "UTF-16BE";
    if (!memchr(start, 0, MIN(length, SAMPLE_BYTES)))
        return NULL;
    return unmarked_utf16((const unsigned char *)start, length);
}

bool looks_binary(const char *start, size_t length)
{
    /* A tenth of random bytes are control characters other than \a \b \t \n \v \f \r. */
    const size_t sample = MIN(length, SAMPLE_BYTES);
    size_t controls = 0, zeros = 0;
    for (size_t i = 0; i < sample; i++) {
        controls += (unsigned char)start[i] < ' ' && (start[i] < '\a' || start[i] > '\r');
        zeros += start[i] == '\0';
    }
    return starts_with(start, length, "%PDF-", 5) || starts_with(start, length, "{\\rtf", 5) ||
           zeros > sample / 50 ||
           (controls > sample / 20 && !g_utf8_validate_len(start, sample, NULL));
}

size_t ascii_length(const char *bytes, size_t length)
{
    size_t done = 0;
    for (uint64_t words[4]; done + sizeof words <= length; done += sizeof words) {
        memcpy(words, bytes + done, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080)
            break;
    }
    while (done < length && (unsigned char)bytes[done] < 0x80)
        done++;
    return done;
}

/* Windows-1252 is Latin-1 but for these, from 0x80. Its five gaps stay control characters. */
static const gunichar2 windows_1252[32] = {
    0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178,
};

size_t append_as_utf8(GString *text, const char *bytes, size_t length)
{
    const char *const end = bytes + length;
    size_t strays = 0;
    for (const char *stop; !g_utf8_validate_len(bytes, (size_t)(end - bytes), &stop); strays++) {
        const unsigned char stray = (unsigned char)*stop;
        g_string_append_len(text, bytes, stop - bytes);
        g_string_append_unichar(text, (stray & 0xE0) == 0x80 ? windows_1252[stray & 0x1F] : stray);
        bytes = stop + 1;
    }
    g_string_append_len(text, bytes, end - bytes);
    return strays;
}
