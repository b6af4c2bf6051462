/* A rectifier of the full matrix. It should bring C near to all three sets at once: positive
 * semidefinite of rank K, summing to 1, and without a negative entry. This one takes the three
 * projections in turn, and goes `relaxation` times as far as the last would. Make the loop yours:
 * <kedge/rectify.h>, <kedge/matrix.h> and <kedge/operator.h> have the parts. */
#include <kedge/kedge.h>

typedef struct {
    int topics, iterations;
    double tolerance, relaxation;
} Options;

static const KedgeParam params[] = {
    KEDGE_PARAM_TOPICS(Options),
    KEDGE_PARAM_ITERATIONS(Options, 50),
    KEDGE_PARAM_TOLERANCE(Options),
    KEDGE_PARAM_REAL(Options, relaxation, 1.5, 0, 2, "How far to go towards the non-negative"),
    {0},
};

/* Once the context has failed, new matrices are NULL and the loop does not start. Outside the loop,
 * check a pointer, or kedge_ok(), before you follow it or pass it on. */
static bool run(KedgeContext *context, const void *options)
{
    const Options *o = options;
    const KedgeCooccurrence *input = kedge_input(context, "full");
    const KedgeMatrix *c = kedge_cooccurrence_matrix(input);
    kedge_auto KedgeMatrix *x = kedge_matrix_copy(context, c);
    kedge_auto KedgeMatrix *clipped = kedge_matrix_new(context, c->rows, c->rows);
    kedge_auto KedgeEigen *eigen = kedge_eigen_new(context, c->rows, o->topics, 0);

    kedge_auto KedgeLoop *loop = kedge_loop_new(context, o->iterations, o->tolerance);
    while (kedge_loop_next(loop)) {
        KedgeStep step;
        step.change = kedge_project_psd(context, eigen, x);
        step.sum = kedge_project_unit_sum(context, x);
        kedge_matrix_add(context, 1, x, 0, clipped);
        step.negative_mass = kedge_project_nonnegative(context, clipped);
        kedge_matrix_add(context, o->relaxation, clipped, 1 - o->relaxation, x);
        kedge_loop_record(loop, step);
    }
    if (!kedge_ok(context) || !kedge_normalize(context, x))
        return false;
    const KedgeVocabulary *words = kedge_cooccurrence_vocabulary(input);
    return kedge_output(context, "full", kedge_cooccurrence_new_full(context, words, x));
}

KEDGE_PLUGIN(.name = "rectify.@NAME@", .summary = "Rectify by over-relaxed projections",
             .inputs = KEDGE_PORTS({KEDGE_FULL}), .outputs = KEDGE_PORTS({KEDGE_FULL}),
             .params = params, .options_size = sizeof(Options), .run = run);
