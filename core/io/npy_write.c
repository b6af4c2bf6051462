/* Writing NumPy's .npy format, version 1.0, in C order and this machine's byte order. */
#include "io/npy.h"

enum { PREAMBLE_BYTES = 10, ALIGNMENT = 64, GATHERED = 512 };

static void write_header(FILE *stream, size_t item_size, const char *shape)
{
    const char order = G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>';
    g_autoptr(GString) header = g_string_new(NULL);
    g_string_printf(header, "{'descr': '%cf%zu', 'fortran_order': False, 'shape': (%s), }", order,
                    item_size, shape);
    while ((PREAMBLE_BYTES + header->len + 1) % ALIGNMENT != 0)
        g_string_append_c(header, ' ');
    g_string_append_c(header, '\n');

    const uint8_t version_and_length[] = {1, 0, header->len & 0xff, header->len >> 8};
    fputs("\x93NUMPY", stream);
    fwrite(version_and_length, 1, sizeof version_and_length, stream);
    fputs(header->str, stream);
}

static void write_matrix_header(FILE *stream, size_t item_size, int64_t rows, int64_t columns)
{
    g_autofree char *shape = g_strdup_printf("%" PRId64 ", %" PRId64, rows, columns);
    write_header(stream, item_size, shape);
}

void kedge_npy_write(FILE *stream, const KedgeMatrix *matrix)
{
    write_matrix_header(stream, sizeof(float), matrix->rows, matrix->columns);
    for (int64_t i = 0; i < matrix->rows; i++)
        fwrite(kedge_row(matrix, i), sizeof(float), matrix->columns, stream);
}

void npy_write64(FILE *stream, const KedgeMatrix64 *matrix)
{
    write_matrix_header(stream, sizeof(double), matrix->rows, matrix->columns);
    fwrite(matrix->data, sizeof(double), matrix->rows * matrix->columns, stream);
}

void npy_write_transposed(FILE *stream, const KedgeMatrix64 *matrix)
{
    write_matrix_header(stream, sizeof(double), matrix->columns, matrix->rows);
    double part[GATHERED];
    for (int64_t j = 0; j < matrix->columns; j++) {
        for (int64_t first = 0; first < matrix->rows; first += GATHERED) {
            const int64_t count = MIN(GATHERED, matrix->rows - first);
            for (int64_t i = 0; i < count; i++)
                part[i] = kedge_row(matrix, first + i)[j];
            fwrite(part, sizeof(double), count, stream);
        }
    }
}

void npy_write_vector(FILE *stream, const double *values, int64_t count)
{
    g_autofree char *shape = g_strdup_printf("%" PRId64 ",", count);
    write_header(stream, sizeof(double), shape);
    fwrite(values, sizeof(double), count, stream);
}
