#include "stemmer.h"

#include "fold.h"

#include <libstemmer.h>

struct Stemmer {
    struct sb_stemmer *snowball; /* NULL if the recipe does not stem */
    const KedgeVocabulary *stop_words;
    GString *key;
};

static void stemmer_clear(void *data)
{
    Stemmer *stemmer = data;
    sb_stemmer_delete(stemmer->snowball);
    kedge_unref(stemmer->stop_words);
    g_string_free(stemmer->key, true);
}

Stemmer *stemmer_new(KedgeContext *context, const Recipe *recipe)
{
    kedge_auto Stemmer *stemmer = kedge_object_new(sizeof *stemmer, stemmer_clear);
    stemmer->stop_words = kedge_ref(recipe->stop_words);
    stemmer->key = g_string_new(NULL);
    if (recipe->stem && !recipe->language)
        kedge_fail(context, "`stem` needs the text's language, which was not recognised; set "
                            "`language`");
    else if (recipe->stem && !(stemmer->snowball = sb_stemmer_new(recipe->language, "UTF_8")))
        kedge_fail(context, "there is no stemmer for %s; set `stem` to false", recipe->language);
    return kedge_ok(context) ? kedge_ref(stemmer) : NULL;
}

const char *stemmer_key(Stemmer *stemmer, const char *word)
{
    GString *key = stemmer->key;
    fold(key, word);
    if (!stemmer->snowball || kedge_vocabulary_find(stemmer->stop_words, key->str) >= 0)
        return key->str;
    const sb_symbol *stem =
        sb_stemmer_stem(stemmer->snowball, (const sb_symbol *)key->str, (int)key->len);
    if (stem)
        g_string_assign(key, (const char *)stem);
    /* The dash keeps the stem of "willing" apart from the stop word "will". */
    return g_string_append_c(key, '-')->str;
}
