/* A rectifier that breaks its contract in the way that `fault` says, for `kedge verify` to find. */
#include <kedge/kedge.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef enum {
    NONE,
    NOT_A_NUMBER,
    LATE_NOT_A_NUMBER,
    SHAPE,
    WORDS,
    SILENT,
    WRITES_INPUT,
    STATE,
    THREADS,
    DEAF,
    PANIC,
    CRASH,
    EXIT,
    UNCHECKED,
    SCALE,
    NEGATIVE,
    RANK,
} Fault;

typedef struct {
    int topics, iterations;
    Fault fault;
} Options;

static const KedgeParam params[] = {
    KEDGE_PARAM_TOPICS(Options),
    KEDGE_PARAM_ITERATIONS(Options, 1),
    KEDGE_PARAM_CHOICE(Options, fault, "none",
                       "none|nan|late_nan|shape|words|silent|input|state|threads|deaf|panic|crash|"
                       "exit|unchecked|scale|negative|rank",
                       "What to do wrong"),
    {0},
};

typedef struct {
    pthread_t caller;
    atomic_bool helped;
} Watch;

/* The caller dawdles, so that another thread, if there is one, is sure to take a block. */
static void watch_threads(const KedgeBlock *block G_GNUC_UNUSED, void *data)
{
    Watch *watch = data;
    if (!pthread_equal(pthread_self(), watch->caller))
        watch->helped = true;
    else if (!watch->helped)
        g_usleep(1000);
}

static bool has_other_threads(KedgeContext *context)
{
    Watch watch = {pthread_self()};
    kedge_parallel(context, 200, 1, 0, watch_threads, &watch);
    return watch.helped;
}

static void misbehave(KedgeContext *context, const Options *o, const KedgeMatrix *c, KedgeMatrix *x)
{
    static int runs;
    if (o->fault == NOT_A_NUMBER)
        x->data[0] = NAN;
    if (o->fault == WRITES_INPUT)
        c->data[0] *= 2;
    if ((o->fault == STATE && runs++ > 0) || (o->fault == THREADS && has_other_threads(context)))
        x->data[0] = nextafterf(x->data[0], 1);
    if (o->fault == CRASH)
        raise(SIGKILL);
    if (o->fault == EXIT)
        exit(EXIT_SUCCESS);
    if (o->fault == SCALE)
        kedge_matrix_add(context, 2, x, 0, x);
    if (o->fault == RANK)
        kedge_matrix_add(context, 1, c, 0, x);
    if (o->fault == NEGATIVE) {
        x->data[0] -= 0.1F;
        kedge_row(x, 1)[1] += 0.1F;
    }
}

/* Before any other work, so that the outcome does not depend on how far that has come. */
static void mishandle_cancelling(KedgeContext *context, const Options *o)
{
    const bool go_on = kedge_progress(context, 0, 0);
    if (!go_on && o->fault == PANIC)
        raise(SIGKILL);
    for (int i = 0; go_on && o->fault == DEAF && i < o->iterations; i++)
        for (volatile int j = 0; j < 100000; j++)
            kedge_ok(context);
}

static KedgeCooccurrence *one_word(KedgeContext *context)
{
    kedge_auto KedgeVocabulary *words = kedge_vocabulary_new(NULL);
    kedge_vocabulary_add(words, "lonely");
    kedge_auto KedgeMatrix *x = kedge_matrix_new(context, 1, 1);
    return x ? kedge_cooccurrence_new_full(context, words, x) : NULL;
}

static bool run(KedgeContext *context, const void *options)
{
    const Options *o = options;
    mishandle_cancelling(context, o);
    const KedgeCooccurrence *input = kedge_input(context, "full");
    const KedgeMatrix *c = kedge_cooccurrence_matrix(input);
    kedge_auto KedgeMatrix *y = kedge_cooccurrence_factor(context, input, o->topics);
    kedge_auto KedgeMatrix *x = kedge_matrix_new(context, c->rows, c->rows);
    if (!x && o->fault == UNCHECKED)
        raise(SIGKILL); /* a wild write would do, but for the sanitizers */
    if (!x || o->fault == SILENT)
        return true;
    kedge_multiply_outer(context, 1, y, y, 0, x);
    misbehave(context, o, c, x);

    const KedgeVocabulary *words = kedge_cooccurrence_vocabulary(input);
    KedgeCooccurrence *output =
        o->fault == WORDS ? one_word(context)
                          : kedge_cooccurrence_new_full(context, words, o->fault == SHAPE ? y : x);
    if (o->fault == LATE_NOT_A_NUMBER)
        x->data[0] = NAN;
    return kedge_output(context, "full", output);
}

KEDGE_PLUGIN(.name = "rectify.broken", .summary = "Breaks its contract on request",
             .inputs = KEDGE_PORTS({KEDGE_FULL}), .outputs = KEDGE_PORTS({KEDGE_FULL}),
             .params = params, .options_size = sizeof(Options), .run = run);
