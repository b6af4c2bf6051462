/* A rectifier as a stranger would write it against kedge 0.1.0: alternating projection that moves
 * only part of the way in each round. Never edit it. */
#include <kedge/kedge.h>

typedef struct {
    int topics, iterations, seed;
    double tolerance, step;
} Options;

static const KedgeParam params[] = {
    KEDGE_PARAM_TOPICS(Options),
    KEDGE_PARAM_ITERATIONS(Options, 60),
    KEDGE_PARAM_SEED(Options),
    KEDGE_PARAM_TOLERANCE(Options),
    KEDGE_PARAM_REAL(Options, step, 0.9, 0, 1, "Share of each round's move that is made"),
    {0},
};

static const KedgeMetric metrics[] = {
    {"moved", KEDGE_LOWER, "Distance from the input"},
    {0},
};

static bool run(KedgeContext *context, const void *options)
{
    const Options *o = options;
    const KedgeCooccurrence *input = kedge_input(context, "full");
    const KedgeMatrix *c = kedge_cooccurrence_matrix(input);
    kedge_auto KedgeMatrix *x = kedge_matrix_copy(context, c);
    kedge_auto KedgeMatrix *projected = kedge_matrix_new(context, c->rows, c->columns);
    kedge_auto KedgeEigen *eigen = kedge_eigen_new(context, c->rows, o->topics, o->seed);

    kedge_auto KedgeLoop *loop = kedge_loop_new(context, o->iterations, o->tolerance);
    while (kedge_loop_next(loop)) {
        KedgeStep step;
        kedge_matrix_add(context, 1, x, 0, projected);
        step.change = kedge_project_psd(context, eigen, projected);
        step.sum = kedge_project_unit_sum(context, projected);
        step.negative_mass = kedge_project_nonnegative(context, projected);
        kedge_matrix_add(context, o->step, projected, 1 - o->step, x);
        kedge_loop_record(loop, step);
    }
    if (!kedge_ok(context) || !kedge_normalize(context, x))
        return false;
    kedge_report(context, "moved", kedge_matrix_distance(context, x, c));
    const KedgeVocabulary *words = kedge_cooccurrence_vocabulary(input);
    return kedge_output(context, "full", kedge_cooccurrence_new_full(context, words, x));
}

KEDGE_PLUGIN(.name = "rectify.damped", .summary = "Rectify by damped projections",
             .inputs = KEDGE_PORTS({KEDGE_FULL}), .outputs = KEDGE_PORTS({KEDGE_FULL}),
             .params = params, .metrics = metrics, .options_size = sizeof(Options), .run = run);
