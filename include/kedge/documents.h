/* The ids and metadata of documents, in input order. Shared and never changed once a value holds
 * them. All strings are UTF-8. */
#pragma once

#include <kedge/object.h>

KEDGE_BEGIN_API

typedef struct KedgeDocuments KedgeDocuments;

typedef struct {
    const char *name, *value;
} KedgeField;

KedgeDocuments *kedge_documents_new(void);

/* Appends a document, copying its strings. With a NULL id it is known by its number, from 1. A
 * field of a new name starts a column, which is empty for the documents that lack it. */
void kedge_documents_add(KedgeDocuments *documents, const char *id, const KedgeField *fields,
                         int field_count);

int64_t kedge_documents_size(const KedgeDocuments *documents);
const char *kedge_documents_id(const KedgeDocuments *documents, int64_t document);

int kedge_documents_columns(const KedgeDocuments *documents);
const char *kedge_documents_column_name(const KedgeDocuments *documents, int column);

/* The number of a metadata column, or -1. */
int kedge_documents_find_column(const KedgeDocuments *documents, const char *name);

/* Never NULL: "" where the document lacks the field. */
const char *kedge_documents_field(const KedgeDocuments *documents, int64_t document, int column);

KEDGE_END_API
