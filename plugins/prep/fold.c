/* Unicode's NFKC_Casefold, which keeps combining marks. ASCII never goes through ICU. */
#include "fold.h"

#include <pthread.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

enum {
    PIECE = 1024,   /* bytes given to ICU at a time */
    MARKS = 128,    /* and beyond that, to keep a letter with its marks */
    EXPANSION = 18, /* the most characters that one can become */
    STRIDE = 32,    /* bytes of ASCII that the compiler can lower at once */
    DOT_ABOVE = 0x307,
};

/* These stay as they are: symbols, since "™" would join its word as "tm", and the Thai and Lao
 * vowel AM, which ICU's dictionaries know only in one piece. */
#define NEVER_CHANGED "[:So:]\u0E33\u0EB3"

/* Folding these would misspell a word: sharp s, final sigma, Greek vowels with iota subscript, the
 * Armenian "and", and the invisible joiners of Persian and the scripts of India. */
#define KEPT_FOR_SHOWING "ßςᾀ-ᾇᾐ-ᾗᾠ-ᾧᾲ-ᾴᾷῂ-ῄῇῲ-ῴῷև\u200C\u200D"

/* One that changes only the characters in the set `pattern`. */
static const UNormalizer2 *open_normalizer(const UChar *pattern)
{
    UErrorCode status = U_ZERO_ERROR;
    USet *changed = uset_openPattern(pattern, -1, &status);
    if (U_SUCCESS(status))
        uset_freeze(changed);
    UNormalizer2 *normalizer =
        unorm2_openFiltered(unorm2_getNFKCCasefoldInstance(&status), changed, &status);
    if (U_FAILURE(status))
        g_error("ICU has no case folding: %s", u_errorName(status));
    return normalizer;
}

static pthread_once_t opened = PTHREAD_ONCE_INIT;
static const UNormalizer2 *for_showing, *for_comparing;

static void open_normalizers(void)
{
    for_showing = open_normalizer(u"[^" NEVER_CHANGED KEPT_FOR_SHOWING "]");
    for_comparing = open_normalizer(u"[^" NEVER_CHANGED "]");
}

/* Does in place what the normalizer would not: makes apostrophes plain, lowers İ to i without a
 * second dot, and lowers Σ to ς at the end of a word. Returns the new length. */
static int32_t replace_special_cases(UChar *text, int32_t length)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < length; i++) {
        const UChar c = text[i], last = kept ? text[kept - 1] : ' ';
        if (c == u'’' || c == u'´')
            text[kept++] = '\'';
        else if (c == u'İ')
            text[kept++] = 'i';
        else if (c == u'Σ' && U_GET_GC_MASK(last) & (U_GC_L_MASK | U_GC_M_MASK) &&
                 (i + 1 == length || !u_isalpha(text[i + 1])))
            text[kept++] = u'ς';
        else if (c != DOT_ABOVE || (last != 'I' && last != 'i'))
            text[kept++] = c;
    }
    return kept;
}

static void append_unicode(GString *result, const UNormalizer2 *normalizer, const char *text,
                           int32_t length)
{
    UChar before[PIECE + 2 * MARKS], after[G_N_ELEMENTS(before) * EXPANSION];
    UErrorCode status = U_ZERO_ERROR;
    int32_t units = 0;
    u_strFromUTF8WithSub(before, G_N_ELEMENTS(before), &units, text, length, ' ', NULL, &status);
    units = replace_special_cases(before, units);
    units = unorm2_normalize(normalizer, before, units, after, G_N_ELEMENTS(after), &status);

    const size_t start = result->len;
    const int32_t room = 3 * units;
    int32_t bytes = 0;
    g_string_set_size(result, start + room);
    u_strToUTF8(result->str + start, room, &bytes, after, units, &status);
    g_string_truncate(result, start + bytes);
}

/* A NUL becomes a space. */
static inline char lower_ascii(char c)
{
    return (char)(c + ((guchar)(c - 'A') < 26 ? 'a' - 'A' : c ? 0 : ' '));
}

static void append_ascii(GString *result, const char *restrict text, size_t length)
{
    g_string_set_size(result, result->len + length);
    char *restrict out = result->str + result->len - length;
    size_t i = 0;
    for (char block[STRIDE]; i + STRIDE <= length; i += STRIDE) {
        for (int j = 0; j < STRIDE; j++)
            block[j] = lower_ascii(text[i + j]);
        memcpy(out + i, block, STRIDE);
    }
    for (; i < length; i++)
        out[i] = lower_ascii(text[i]);
}

static const char *skip_ascii(const char *text, const char *end)
{
    for (uint64_t bytes; end - text >= (ptrdiff_t)sizeof bytes; text += sizeof bytes) {
        memcpy(&bytes, text, sizeof bytes);
        if (bytes & 0x8080808080808080U)
            break;
    }
    while (text < end && (guchar)*text < 0x80)
        text++;
    return text;
}

/* The end of the piece that starts with the character at `start`. */
static const char *skip_piece(const char *start, const char *end)
{
    const char *at = g_utf8_next_char(start);
    while (at < end && (guchar)*at >= 0x80 && at - start < PIECE + MARKS &&
           (at - start < PIECE || g_unichar_ismark(g_utf8_get_char(at))))
        at = g_utf8_next_char(at);
    return MIN(at, end);
}

static void normalize(GString *result, const UNormalizer2 *normalizer, const char *text,
                      size_t length)
{
    g_string_truncate(result, 0);
    for (const char *end = text + length; text < end;) {
        const char *piece = skip_ascii(text, end);
        if (piece < end && piece > text && piece[-1])
            piece--; /* what follows may be this letter's accent */
        append_ascii(result, text, piece - text);
        if (piece == end)
            break;
        text = skip_piece(piece, end);
        append_unicode(result, normalizer, piece, (int32_t)(text - piece));
    }
}

void lower_case(GString *lower, const char *text, size_t length)
{
    pthread_once(&opened, open_normalizers);
    normalize(lower, for_showing, text, length);
}

void lower_case_turkish(GString *lower, const char *text, size_t length)
{
    g_autoptr(GString) dotless = g_string_sized_new(length);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == 'I' && g_utf8_get_char(text + i + 1) != DOT_ABOVE)
            g_string_append(dotless, "ı");
        else
            g_string_append_c(dotless, text[i]);
    }
    lower_case(lower, dotless->str, dotless->len);
}

const char *fold(GString *folded, const char *text)
{
    pthread_once(&opened, open_normalizers);
    normalize(folded, for_comparing, text, strlen(text));
    return folded->str;
}
