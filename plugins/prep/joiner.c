#include "joiner.h"

struct Joiner {
    GHashTable *joined; /* from a pair's key to the phrase's number plus one */
};

static gint64 pair_key(int32_t first, int32_t second)
{
    return (gint64)first << 32 | second;
}

static guint pair_hash(const void *key)
{
    const guint64 pair = *(const gint64 *)key;
    return (guint)(pair >> 32) * 1000003U + (guint)pair;
}

static void joiner_clear(void *data)
{
    g_hash_table_unref(((Joiner *)data)->joined);
}

Joiner *joiner_new(KedgeContext *context, const KedgeVocabulary *phrases, Spellings *spellings)
{
    kedge_auto Joiner *joiner = kedge_object_new(sizeof *joiner, joiner_clear);
    joiner->joined = g_hash_table_new_full(pair_hash, g_int64_equal, g_free, NULL);
    for (int32_t i = 0; i < kedge_vocabulary_size(phrases); i++) {
        const char *listed = kedge_vocabulary_word(phrases, i);
        g_auto(GStrv) words = g_strsplit(listed, " ", -1);
        if (g_strv_length(words) != 2 || !*words[0] || !*words[1]) {
            kedge_fail(context, "the phrase '%s' is not two words", listed);
            return NULL;
        }
        g_autofree char *spelling = g_strjoinv("_", words);
        const int32_t first = spellings_add(context, spellings, words[0]);
        const int32_t second = spellings_add(context, spellings, words[1]);
        const int32_t phrase = spellings_add(context, spellings, spelling);
        if (!kedge_ok(context))
            return NULL;
        const gint64 key = pair_key(first, second);
        g_hash_table_insert(joiner->joined, g_memdup2(&key, sizeof key),
                            GINT_TO_POINTER(phrase + 1));
    }
    return kedge_ref(joiner);
}

static int32_t find_phrase(const Joiner *joiner, Token first, Token second)
{
    if (!token_is_adjacent(second))
        return -1;
    const gint64 key = pair_key(token_word(first), token_word(second));
    return GPOINTER_TO_INT(g_hash_table_lookup(joiner->joined, &key)) - 1;
}

int64_t joiner_join(const Joiner *joiner, Token *tokens, int64_t count)
{
    if (g_hash_table_size(joiner->joined) == 0)
        return count;
    int64_t left = 0;
    for (int64_t i = 0; i < count; i++) {
        const int32_t phrase = i + 1 < count ? find_phrase(joiner, tokens[i], tokens[i + 1]) : -1;
        tokens[left++] = phrase < 0 ? tokens[i] : token_new(phrase, false);
        i += phrase >= 0;
    }
    return left;
}
