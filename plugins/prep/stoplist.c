#include "stoplist.h"

#include "stemmer.h"
#include "wordlist.h"

/* Counts in no known language have lost their stop words already, or are not of words. Such text is
 * keywords, or in a language to which the English list does little harm. */
static void add_suitable(KedgeContext *context, KedgeVocabulary *list,
                         const KedgeVocabulary *vocabulary)
{
    kedge_auto Recipe *recipe = recipe_load(context, vocabulary);
    if (!recipe || holds_items(vocabulary))
        return;
    const bool text = recipe_is_saved(vocabulary);
    const char *language = text ? recipe->language : detect_language(vocabulary);
    if (add_stop_words(list, language)) {
        kedge_note(context, "using the %c%s stop list (`stopwords`)", g_ascii_toupper(*language),
                   language + 1);
    } else if (language) {
        kedge_note(context, "no stop list comes with this language; `stopwords` takes a file");
    } else if (text) {
        add_stop_words(list, "english");
        kedge_note(context, "the language was not recognised, so the stop list is the English "
                            "one; `stopwords` takes another language or a file");
    }
}

bool stoplist_add(KedgeContext *context, KedgeVocabulary *list, KedgeWords given,
                  const KedgeVocabulary *vocabulary)
{
    if (given.path)
        wordlist_read(context, list, given.path);
    else if (g_strcmp0(given.name, "auto") == 0)
        add_suitable(context, list, vocabulary);
    else
        add_stop_words(list, given.name);
    for (const char *const *word = given.words; word && *word; word++)
        wordlist_add(list, *word, "");
    return kedge_ok(context);
}

bool *stoplist_match(KedgeContext *context, const KedgeVocabulary *list,
                     const KedgeVocabulary *vocabulary)
{
    kedge_auto Recipe *recipe = recipe_load(context, vocabulary);
    kedge_auto Stemmer *stemmer = recipe ? stemmer_new(context, recipe) : NULL;
    bool *listed = kedge_array(context, bool, kedge_vocabulary_size(vocabulary));
    if (!listed || kedge_vocabulary_size(list) == 0)
        return listed;

    kedge_auto KedgeVocabulary *keys = kedge_vocabulary_new(NULL);
    for (int32_t i = 0; i < kedge_vocabulary_size(list); i++)
        kedge_vocabulary_add(keys, stemmer_key(stemmer, kedge_vocabulary_word(list, i)));
    for (int32_t word = 0; word < kedge_vocabulary_size(vocabulary) && kedge_ok(context); word++) {
        const char *spelling = kedge_vocabulary_word(vocabulary, word);
        listed[word] = kedge_vocabulary_find(keys, stemmer_key(stemmer, spelling)) >= 0;
    }
    return listed;
}
