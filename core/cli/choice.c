/* Held-out perplexity falls steeply until a model has the topics that the data holds, and little or
 * not at all after that. So we suggest the smallest model that is about as good as the best. */
#include "cli/choice.h"

#include "io/output.h"
#include "io/tsv.h"

#include <math.h>

enum { SLACK_PERCENT = 1, FLAT_PERCENT = 5 };

/* Perplexity on few tokens is mostly chance, so a small corpus is split several times. */
enum { FEW_TOKENS = 1000, ENOUGH_TOKENS = 5000, MOST_SPLITS = 10 };

enum { PERPLEXITY, COLUMNS = 4 };

static const struct {
    const char *metric;
    int decimals;
} columns[COLUMNS] = {{"perplexity", 1}, {"npmi", 3}, {"heldout_npmi", 3}, {"diversity", 2}};

typedef struct {
    int topics;
    bool failed;
    double sums[COLUMNS]; /* over the splits; NaN for a metric that a trial lacks */
    double splits, tokens;
} Candidate;

struct Choice {
    int count;
    Candidate candidates[];
};

static int topics_of(const RunOutcome *trial)
{
    return (int)g_ascii_strtoll(trial->run->point[0], NULL, 10);
}

static double metric_of(const RunOutcome *trial, const char *metric)
{
    return trial->error ? NAN : run_outcome_metric(trial, NULL, metric);
}

static void add_trial(Candidate *candidate, const RunOutcome *trial)
{
    for (int i = 0; i < COLUMNS; i++)
        candidate->sums[i] += metric_of(trial, columns[i].metric);
    candidate->tokens += metric_of(trial, "scored_tokens");
    candidate->splits++;
}

static double score(const Candidate *candidate, int column)
{
    return candidate->sums[column] / candidate->splits;
}

Choice *choice_new(const Outcome *trials)
{
    Choice *choice = kedge_object_new(sizeof *choice + trials->run_count * sizeof(Candidate), NULL);
    choice->count = trials->run_count;
    for (int i = 0; i < choice->count; i++) {
        const RunOutcome *trial = &trials->runs[i];
        choice->candidates[i] = (Candidate){topics_of(trial), .failed = trial->error != NULL};
        add_trial(&choice->candidates[i], trial);
    }
    return choice;
}

bool choice_scored(const Choice *choice, int topics)
{
    for (const Candidate *c = choice->candidates; c < choice->candidates + choice->count; c++)
        if (c->topics == topics)
            return !isnan(score(c, PERPLEXITY));
    return false;
}

static bool split_succeeded(const Outcome *trials, const char *split)
{
    for (const RunOutcome *trial = trials->runs; trial < trials->runs + trials->run_count; trial++)
        if (trial->error && g_str_equal(trial->run->point[1], split))
            return false;
    return true;
}

void choice_add_splits(Choice *choice, const Outcome *trials)
{
    for (const RunOutcome *trial = trials->runs; trial < trials->runs + trials->run_count; trial++)
        for (Candidate *c = choice->candidates; c < choice->candidates + choice->count; c++)
            if (c->topics == topics_of(trial) && split_succeeded(trials, trial->run->point[1]))
                add_trial(c, trial);
}

/* NULL if no trial has a perplexity. */
static const Candidate *suggested(const Choice *choice)
{
    const Candidate *end = choice->candidates + choice->count, *fewest = NULL;
    double lowest = INFINITY;
    for (const Candidate *c = choice->candidates; c < end; c++)
        lowest = fmin(lowest, score(c, PERPLEXITY));
    for (const Candidate *c = choice->candidates; c < end; c++)
        if (100 * score(c, PERPLEXITY) <= (100 + SLACK_PERCENT) * lowest &&
            (!fewest || c->topics < fewest->topics))
            fewest = c;
    return fewest;
}

int choice_suggest(const Choice *choice)
{
    const Candidate *best = suggested(choice);
    return best ? best->topics : 0;
}

int choice_splits_wanted(const Choice *choice)
{
    const Candidate *best = suggested(choice);
    if (!best || !(best->tokens < ENOUGH_TOKENS))
        return 0;
    return (int)fmin(ceil(ENOUGH_TOKENS / best->tokens), MOST_SPLITS) - 1;
}

static void print_candidate(const Candidate *candidate, bool is_suggested)
{
    printf("%6d", candidate->topics);
    for (int i = 0; i < COLUMNS; i++)
        if (isnan(score(candidate, i)))
            printf("  %12s", "-");
        else
            printf("  %12.*f", columns[i].decimals, score(candidate, i));
    puts(candidate->failed ? "  failed" : is_suggested ? "  suggested" : "");
}

/* Says why the suggestion may not be the last word, if there is a reason. */
static void print_caveat(const Choice *choice, const Candidate *best)
{
    double lowest = INFINITY, highest = 0;
    int fewer = 0, more = 0;
    for (const Candidate *c = choice->candidates; c < choice->candidates + choice->count; c++) {
        lowest = fmin(lowest, score(c, PERPLEXITY));
        highest = fmax(highest, score(c, PERPLEXITY));
        fewer += !c->failed && c->topics < best->topics;
        more += !c->failed && c->topics > best->topics;
    }
    if (fewer + more == 0)
        puts("No other number could be fitted.");
    else if (best->tokens < FEW_TOKENS)
        printf("Only %.0f tokens could be scored, too few to tell: read the topics and judge.\n",
               best->tokens);
    else if (100 * highest <= (100 + FLAT_PERCENT) * lowest)
        puts("Perplexity hardly tells them apart, so weigh heldout_npmi and diversity too.");
    else if (more == 0)
        puts("That is the most that were scored, so more may fit better still.");
    else if (fewer == 0)
        puts("That is the fewest that were tried: try fewer, or the documents are too short to "
             "tell.");
}

void choice_print(const Choice *choice)
{
    const Candidate *best = suggested(choice);
    printf("topics");
    for (int i = 0; i < COLUMNS; i++)
        printf("  %12s", columns[i].metric);
    putchar('\n');
    for (const Candidate *c = choice->candidates; c < choice->candidates + choice->count; c++)
        print_candidate(c, c == best);

    putchar('\n');
    if (best->splits > 1)
        printf("The corpus is small, so these are means over %.0f splits.\n", best->splits);
    printf("Suggested: %d topic%s, the fewest within %d%% of the lowest held-out perplexity.\n",
           best->topics, best->topics == 1 ? "" : "s", SLACK_PERCENT);
    print_caveat(choice, best);
    putchar('\n');
    fflush(stdout);
}

bool choice_save(KedgeContext *context, const char *folder, const void *data)
{
    const Choice *choice = data;
    kedge_auto Output *output = output_open(context, folder, "choice.tsv");
    if (!output)
        return false;
    FILE *stream = output_stream(output);
    tsv_put_text(stream, "topics", '\t');
    for (int i = 0; i < COLUMNS; i++)
        tsv_put_text(stream, columns[i].metric, '\t');
    tsv_put_text(stream, "suggested", '\n');

    for (const Candidate *c = choice->candidates; c < choice->candidates + choice->count; c++) {
        tsv_put_number(stream, c->topics, '\t');
        for (int i = 0; i < COLUMNS; i++)
            tsv_put_number(stream, score(c, i), '\t');
        tsv_put_text(stream, c == suggested(choice) ? "yes" : "no", '\n');
    }
    return output_finish(context, output);
}
