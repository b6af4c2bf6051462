/* The files in which matrices and vocabularies are exchanged. A failure names the file. */
#pragma once

#include <kedge/matrix.h>
#include <kedge/vocabulary.h>
#include <stdio.h>

KEDGE_BEGIN_API

/* Reads a NumPy array of floats or integers, in either byte order and in C or Fortran order. An
 * array of one dimension comes as one row. */
KedgeMatrix *kedge_npy_read(KedgeContext *context, const char *path);

/* Reads one word a line, spaces included. Fails on an empty line before a word, a tab, a word
 * that is listed twice, or a file without words. */
KedgeVocabulary *kedge_vocabulary_read(KedgeContext *context, const char *path);

/* Write such files. A write error stays in the stream, for whoever closes it. */
void kedge_npy_write(FILE *stream, const KedgeMatrix *matrix);
void kedge_vocabulary_write(FILE *stream, const KedgeVocabulary *vocabulary);

KEDGE_END_API
