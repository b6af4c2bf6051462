/* Writes a co-occurrence matrix, or its low-rank factor, as read.npy and NumPy read it. */
#include <kedge/kedge.h>

static bool run(KedgeContext *context, const void *options G_GNUC_UNUSED)
{
    const KedgeCooccurrence *input = kedge_input(context, "matrix");
    FILE *matrix = kedge_create_file(context, "matrix.npy");
    FILE *vocabulary = kedge_create_file(context, "vocabulary.txt");
    if (!matrix || !vocabulary)
        return false;
    kedge_npy_write(matrix, kedge_cooccurrence_matrix(input));
    kedge_vocabulary_write(vocabulary, kedge_cooccurrence_vocabulary(input));
    return true;
}

KEDGE_PLUGIN(.name = "write.npy",
             .summary = "Writes a full or low-rank matrix as matrix.npy and vocabulary.txt",
             .flags = KEDGE_PLUGIN_UNCACHED, .inputs = KEDGE_PORTS({KEDGE_FULL | KEDGE_LOWRANK}),
             .run = run);
