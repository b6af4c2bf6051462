/* A run's model and proportions as tab-separated tables. A write error stays in the stream. */
#pragma once

#include <kedge/model.h>
#include <kedge/proportions.h>
#include <stdio.h>

/* Each topic's most probable words: topic, rank, word, probability. Returns kedge_ok(). */
bool topics_table_write(KedgeContext *context, FILE *stream, const KedgeModel *model);

/* A row for every document: id, metadata, topic_1 … topic_K. A document without a known word has
 * empty cells for its shares. */
void documents_table_write_header(FILE *stream, const KedgeProportions *proportions);
bool documents_table_write_rows(KedgeContext *context, FILE *stream,
                                const KedgeProportions *proportions);
