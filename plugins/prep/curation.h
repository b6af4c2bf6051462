/* A curation under way: which step removed each word, and how that is told to the user. */
#pragma once

#include <kedge/kedge.h>

/* A word's fate: kept, or the step that removed it. */
typedef enum { KEPT, STOP_WORD, RARE, COMMON, OVER_LIMIT, ONLY_IN_SHORT, FATES } Fate;

typedef struct {
    const KedgeCorpus *corpus;
    int32_t words;
    const KedgeFrequency *frequencies; /* in the rows that were active before */
    Fate *fates;
    int64_t rows, rows_kept; /* active before and after, in all shares */
} Curation;

/* Reports what each step removed, as a note and the table "steps". If nothing is left, fails with
 * the same account. */
bool curation_report(KedgeContext *context, const Curation *curation);

/* Records in `vocabulary` why each word was removed. */
void curation_record(const Curation *curation, KedgeVocabulary *vocabulary);
