/* Baskets: a line for each, with the names of its items between separators. */
#include "items.h"
#include "names.h"
#include "table.h"

#include <string.h>

typedef struct {
    const char *path, *separator, *quote;
    int skip;
    Unit unit;
    const char *encoding;
} Options;

static const KedgeParam params[] = {
    READ_PARAM_PATH(Options),
    READ_PARAM_SEPARATOR(Options),
    READ_PARAM_QUOTE(Options),
    READ_PARAM_SKIP(Options),
    READ_PARAM_UNIT(Options, "item"),
    READ_PARAM_ENCODING(Options),
    {0},
};

/* The commonest of the usual separators. Lacking all, items are single words or numbers. */
static const char *guess_separator(const char *head)
{
    static const char *const separators[] = {"\t", ";", "|", ","};
    const char *best = " ";
    int most = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        int count = 0;
        for (const char *next = head; (next = strchr(next, *separators[i])); next++)
            count++;
        if (count > most) {
            most = count;
            best = separators[i];
        }
    }
    return best;
}

static void read_file(Counts *counts, const Options *options)
{
    skip_lines(counts->source, options->skip);
    g_autofree char *head = kedge_source_peek(counts->source);
    const Dialect dialect =
        dialect_given(options->separator, options->quote, guess_separator(head));
    kedge_auto Table *table = table_open_ragged(counts->context, counts->source, dialect);
    table_seek_share(table);
    while (table_next(table)) {
        if (!kedge_source_in_share(counts->source))
            continue;
        for (int cell = 0; cell < record_width(table->record); cell++) {
            const int32_t column = item_column(counts, record_cell(table->record, cell));
            if (column >= 0)
                counts_add(counts, column, 1);
        }
        counts_end_row(counts);
    }
}

static bool run(KedgeContext *context, const void *data)
{
    const Options *options = data;
    kedge_auto Counts *counts =
        items_open(context, options->path, options->unit, options->encoding);
    if (!counts || !dialect_check(context, options->separator, options->quote))
        return false;
    while (kedge_source_next_file(counts->source))
        read_file(counts, options);
    kedge_vocabulary_set_recipe(counts->vocabulary, "read.format", "baskets");
    return items_output(counts, counts->rows);
}

/* What the cells of a sample are like. */
typedef struct {
    int cells, numbers, long_ones;
    int wandering; /* cells whose value first came in another column */
    int doubled;   /* cells whose value came earlier in their row */
} Census;

typedef struct {
    guint row;  /* where a value came last */
    int column; /* where it came first */
} Sighting;

static Census take_census(const Sample *sample)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Census census = {0};
    for (guint row = 0; row < sample->rows->len; row++) {
        for (int column = 0; column < sample_row_width(sample, row); column++) {
            char *cell = sample_row(sample, row)[column];
            if (!*cell)
                continue;
            census.cells++;
            census.numbers += is_number(cell);
            census.long_ones += count_words(cell) > 6;
            Sighting *sighting = g_hash_table_lookup(seen, cell);
            if (!sighting) {
                g_hash_table_insert(seen, cell,
                                    g_memdup2(&(Sighting){row, column}, sizeof *sighting));
                continue;
            }
            census.wandering += sighting->column != column;
            census.doubled += sighting->row == row;
            sighting->row = row;
        }
    }
    return census;
}

/* "Item 1, Item 2, ...", as a spreadsheet of baskets has on top. */
static bool has_numbered_header(const Sample *sample)
{
    char **cells = sample_row(sample, 0);
    return cells[1] && (all_match("(?i)^(item|product|v|x)[ _.]?\\d+$", cells + 1) ||
                        (g_str_equal(cells[0], "0") && g_str_equal(cells[1], "1") &&
                         !is_number(sample_cell(sample, 1, 0))));
}

/* A table with faulty rows can look like baskets, but must get its error. */
static bool has_table_header(const Sample *sample)
{
    for (char **cell = sample_row(sample, 0); *cell; cell++)
        if (is_one_of(*cell, TEXT_NAMES "|" ID_NAMES))
            return true;
    return false;
}

/* In a table a value keeps to its column, and in prose what stands between commas is long and
 * seldom comes again. Numbers wander in tables too, so those must come in rows of uneven length. */
static int probe(const KedgeProbe *input, GHashTable *settings)
{
    const char *separator = guess_separator(input->head);
    kedge_auto Sample *sample = sample_new(input->head, (Dialect){separator, '"'});
    const Census census = take_census(sample);
    suggest(settings, "separator", separator_name(separator));
    suggest(settings, "unit", "item");
    if (sample->rows->len > 1 && has_numbered_header(sample))
        suggest(settings, "skip", "1");

    const bool short_cells = 20 * census.long_ones <= census.cells;
    const bool numeric = 2 * census.numbers > census.cells;
    const bool names = *separator != ' ' || census.numbers == census.cells;
    const bool uneven = sample_regularity(sample) < 0.8;
    const bool wander = (uneven ? 10 : 3) * census.wandering > census.cells;
    const bool by_content = sample->rows->len >= 3 && short_cells && names && wander &&
                            (uneven || (!numeric && 3 * census.doubled < census.cells));
    if (by_content && !has_table_header(sample))
        return has_suffix(input, "csv|tsv") ? SURE_DESPITE_SUFFIX : SURE_BY_PATTERN;
    return has_suffix(input, "basket|baskets") ? SURE_BY_SUFFIX : SURE_AS_LAST_RESORT;
}

KEDGE_PLUGIN(.name = "read.baskets", .summary = "Reads lists of items, one list a line",
             .flags = KEDGE_PLUGIN_SHARES, .outputs = KEDGE_PORTS({KEDGE_CORPUS}), .params = params,
             .options_size = sizeof(Options), .run = run, .probe = probe,
             .sample = "whole milk,bread,tea\nbread,jam\n");
