/* The NumPy arrays of float64 that models need, read and written as by <kedge/files.h>. */
#pragma once

#include <kedge/files.h>

KedgeMatrix64 *npy_read64(KedgeContext *context, const char *path);
void npy_write64(FILE *stream, const KedgeMatrix64 *matrix);

/* Read and write a matrix that the file holds transposed, without a second copy in memory. */
KedgeMatrix64 *npy_read_transposed(KedgeContext *context, const char *path);
void npy_write_transposed(FILE *stream, const KedgeMatrix64 *matrix);

/* Writes an array of one dimension. */
void npy_write_vector(FILE *stream, const double *values, int64_t count);
