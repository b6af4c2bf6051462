/* A rectifier that keeps only the N × K factor Y of C = Y Yᵀ. That is positive semidefinite of rank
 * K whatever Y is, which leaves the sum of 1 and the negative entries. This one keeps Y itself
 * non-negative, and takes projected gradient steps on ‖C − Y Yᵀ‖². Make the loop yours:
 * <kedge/rectify.h>, <kedge/matrix.h> and <kedge/operator.h> have the parts. */
#include <kedge/kedge.h>
#include <math.h>

typedef struct {
    int topics, iterations;
    double tolerance, rate;
} Options;

static const KedgeParam params[] = {
    KEDGE_PARAM_TOPICS(Options),
    KEDGE_PARAM_ITERATIONS(Options, 300),
    KEDGE_PARAM_TOLERANCE(Options),
    KEDGE_PARAM_REAL(Options, rate, 0.5, 0, 1, "Length of a step, over the norm of Y Yᵀ"),
    {0},
};

/* Once the context has failed, new matrices are NULL and the loop does not start. Outside the loop,
 * check a pointer, or kedge_ok(), before you follow it or pass it on. */
static bool run(KedgeContext *context, const void *options)
{
    const Options *o = options;
    const KedgeCooccurrence *input = kedge_input(context, "matrix");
    kedge_auto KedgeMatrix *y = kedge_cooccurrence_factor(context, input, o->topics);
    if (!y)
        return false;
    kedge_auto KedgeOperator *c = kedge_cooccurrence_operator(input);
    kedge_auto KedgeMatrix *before = kedge_matrix_copy(context, y);
    kedge_auto KedgeMatrix64 *gram = kedge_matrix64_new(context, o->topics, o->topics);

    kedge_auto KedgeLoop *loop = kedge_loop_new(context, o->iterations, o->tolerance);
    while (kedge_loop_next(loop)) {
        /* Y ← max(Y + length (C Y − Y YᵀY), 0) */
        const double length = o->rate / kedge_lowrank_norm(context, y, gram);
        kedge_matrix_add(context, 1, y, 0, before);
        kedge_operator_apply(context, c, before, y);
        kedge_multiply_small(context, -length, before, gram, length, y);
        kedge_matrix_add(context, 1, before, 1, y);
        kedge_project_nonnegative(context, y);
        kedge_loop_record(loop, (KedgeStep){.change = kedge_relative_change(context, y, before),
                                            .sum = kedge_lowrank_sum(context, y)});
    }
    kedge_matrix_add(context, 1 / sqrt(kedge_lowrank_sum(context, y)), y, 0, y);
    const KedgeVocabulary *words = kedge_cooccurrence_vocabulary(input);
    return kedge_output(context, "lowrank", kedge_cooccurrence_new_lowrank(context, words, y));
}

KEDGE_PLUGIN(.name = "rectify.@NAME@", .summary = "Rectify by projected gradient steps",
             .inputs = KEDGE_PORTS({KEDGE_FULL | KEDGE_LOWRANK}),
             .outputs = KEDGE_PORTS({KEDGE_LOWRANK}), .params = params,
             .options_size = sizeof(Options), .run = run);
