/* The port type `proportions`: each document's share of each topic. */
#pragma once

#include <kedge/documents.h>
#include <kedge/matrix.h>

KEDGE_BEGIN_API

typedef struct KedgeProportions KedgeProportions;

/* Keeps a reference to `shares`, documents × topics, which must not change afterwards. Each row
 * sums to 1, or is all zero for a document without a known word; anything else fails. */
KedgeProportions *kedge_proportions_new(KedgeContext *context, const KedgeDocuments *documents,
                                        const KedgeMatrix *shares);

const KedgeMatrix *kedge_proportions_matrix(const KedgeProportions *proportions);
const KedgeDocuments *kedge_proportions_documents(const KedgeProportions *proportions);

/* A document's largest topic, the first among equals, or -1 if its row is zero. */
int kedge_proportions_main_topic(const KedgeProportions *proportions, int64_t document);

KEDGE_END_API
