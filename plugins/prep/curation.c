#include "curation.h"

#include "recipe.h"

enum { EXAMPLES = 3 };

static const struct {
    const char *step;   /* in the table */
    const char *reason; /* completes "it was removed as" */
    const char *plural; /* follows a number of words */
    const char *parameter;
} steps[FATES] = {
    [KEPT] = {"kept"},
    [STOP_WORD] = {"stop_words", "a stop word", "as stop words", "`stopwords`"},
    [RARE] = {"rare", "being in too few documents", "as too rare", "`min_documents`"},
    [COMMON] = {"common", "being in more than half of the documents",
                "as being in more than half of the documents", "`score: frequency` keeps them"},
    [OVER_LIMIT] = {"over_limit", "being beyond the limit on the vocabulary", "as beyond the limit",
                    "`words`"},
    [ONLY_IN_SHORT] = {"only_in_short_documents", "being only in documents that are too short",
                       "as being only in short documents", "`min_words`, `min_tokens`"},
};

typedef struct {
    int32_t words;
    double tokens;
    int32_t commonest[EXAMPLES + 1];
} StepTotal;

static StepTotal total_step(const Curation *curation, Fate fate)
{
    const KedgeFrequency *frequencies = curation->frequencies;
    StepTotal total = {0};
    for (int32_t word = 0; word < curation->words; word++) {
        if (curation->fates[word] != fate)
            continue;
        int i = MIN(total.words, EXAMPLES);
        for (; i && frequencies[total.commonest[i - 1]].tokens < frequencies[word].tokens; i--)
            total.commonest[i] = total.commonest[i - 1];
        total.commonest[i] = word;
        total.words++;
        total.tokens += frequencies[word].tokens;
    }
    return total;
}

static void describe_step(GString *account, const Curation *curation, Fate fate,
                          const StepTotal *total)
{
    const KedgeVocabulary *vocabulary = kedge_corpus_vocabulary(curation->corpus);
    g_string_append_printf(account, "\n  removed %d %s (%s):", total->words, steps[fate].plural,
                           steps[fate].parameter);
    for (int i = 0; i < MIN(total->words, EXAMPLES); i++)
        g_string_append_printf(account, "%s %s", i ? "," : "",
                               kedge_vocabulary_word(vocabulary, total->commonest[i]));
    if (total->words > EXAMPLES)
        g_string_append(account, ", …");
}

bool curation_report(KedgeContext *context, const Curation *curation)
{
    KedgeTable *table = kedge_table_start(context, "steps", "step words tokens");
    g_autoptr(GString) account = g_string_new(NULL);
    StepTotal totals[FATES];
    for (Fate fate = KEPT; fate < FATES; fate++) {
        totals[fate] = total_step(curation, fate);
        kedge_table_add_text(table, steps[fate].step);
        kedge_table_add_number(table, totals[fate].words);
        kedge_table_add_number(table, totals[fate].tokens);
        if (fate != KEPT && totals[fate].words)
            describe_step(account, curation, fate, &totals[fate]);
    }

    const int64_t rows = curation->rows;
    if (curation->rows_kept < rows)
        g_string_append_printf(account,
                               "\n  set aside %" PRId64
                               " of the documents as too short to learn from "
                               "(`min_words`, `min_tokens`)",
                               rows - curation->rows_kept);
    const char *unit = holds_items(kedge_corpus_vocabulary(curation->corpus)) ? "item" : "word";
    if (totals[KEPT].words == 0)
        return kedge_fail(context, "no %s is left to learn from:%s", unit, account->str);
    const bool most_lost = 2 * curation->rows_kept < rows;
    (most_lost ? kedge_warn : kedge_note)(
        context, "kept %d of %d %ss and %" PRId64 " of %" PRId64 " documents%s", totals[KEPT].words,
        curation->words, unit, curation->rows_kept, rows, account->str);
    return kedge_ok(context);
}

void curation_record(const Curation *curation, KedgeVocabulary *vocabulary)
{
    const KedgeVocabulary *before = kedge_corpus_vocabulary(curation->corpus);
    for (int32_t word = 0; word < curation->words; word++)
        if (curation->fates[word] != KEPT)
            kedge_vocabulary_set_removed(vocabulary, kedge_vocabulary_word(before, word),
                                         steps[curation->fates[word]].reason);
}
