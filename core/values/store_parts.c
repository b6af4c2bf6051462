/* Vocabularies and documents as bytes. */
#include "values/store.h"
#include "values/vocabulary.h"

static void put_pair(const char *key, const char *value, void *writer)
{
    serial_put_int(writer, true); /* another pair follows */
    serial_put_text(writer, key);
    serial_put_text(writer, value);
}

static void get_pairs(SerialReader *reader, KedgeVocabulary *vocabulary,
                      void (*set)(KedgeVocabulary *, const char *, const char *))
{
    while (serial_get_int(reader)) {
        g_autofree char *key = serial_get_text(reader);
        g_autofree char *value = serial_get_text(reader);
        set(vocabulary, key, value);
    }
}

void vocabulary_store(SerialWriter *writer, const void *vocabulary)
{
    const int32_t size = kedge_vocabulary_size(vocabulary);
    serial_put_int(writer, size);
    for (int32_t word = 0; word < size; word++) {
        const KedgeFrequency frequency = kedge_vocabulary_frequency(vocabulary, word);
        serial_put_text(writer, kedge_vocabulary_word(vocabulary, word));
        serial_put_bytes(writer, &frequency, sizeof frequency);
    }
    vocabulary_each_removed(vocabulary, put_pair, writer);
    serial_put_int(writer, false);
    vocabulary_each_recipe(vocabulary, put_pair, writer);
    serial_put_int(writer, false);
}

void *vocabulary_restore(KedgeContext *context, SerialReader *reader)
{
    kedge_auto KedgeVocabulary *vocabulary = kedge_vocabulary_new(NULL);
    for (int64_t left = serial_get_count(reader); left > 0 && kedge_ok(context); left--) {
        g_autofree char *word = serial_get_text(reader);
        KedgeFrequency frequency;
        serial_get_bytes(reader, &frequency, sizeof frequency);
        kedge_vocabulary_set_frequency(vocabulary, kedge_vocabulary_add(vocabulary, word),
                                       frequency);
    }
    get_pairs(reader, vocabulary, kedge_vocabulary_set_removed);
    get_pairs(reader, vocabulary, kedge_vocabulary_set_recipe);
    return kedge_ok(context) ? g_steal_pointer(&vocabulary) : NULL;
}

void documents_store(SerialWriter *writer, const void *documents)
{
    const int columns = kedge_documents_columns(documents);
    serial_put_int(writer, columns);
    for (int column = 0; column < columns; column++)
        serial_put_text(writer, kedge_documents_column_name(documents, column));

    serial_put_int(writer, kedge_documents_size(documents));
    for (int64_t m = 0; m < kedge_documents_size(documents); m++) {
        serial_put_text(writer, kedge_documents_id(documents, m));
        for (int column = 0; column < columns; column++)
            serial_put_text(writer, kedge_documents_field(documents, m, column));
    }
}

static GPtrArray *get_texts(SerialReader *reader, int count)
{
    GPtrArray *texts = g_ptr_array_new_full(count, g_free);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(texts, serial_get_text(reader));
    return texts;
}

void *documents_restore(KedgeContext *context, SerialReader *reader)
{
    const int columns = (int)serial_get_count(reader);
    g_autoptr(GPtrArray) names = get_texts(reader, columns);
    kedge_auto KedgeField *fields = kedge_array(context, KedgeField, columns);

    kedge_auto KedgeDocuments *documents = kedge_documents_new();
    for (int64_t left = serial_get_count(reader); left > 0 && kedge_ok(context); left--) {
        g_autofree char *id = serial_get_text(reader);
        g_autoptr(GPtrArray) values = get_texts(reader, columns);
        for (int column = 0; column < columns; column++)
            fields[column] = (KedgeField){names->pdata[column], values->pdata[column]};
        kedge_documents_add(documents, id, fields, columns);
    }
    return kedge_ok(context) ? g_steal_pointer(&documents) : NULL;
}
