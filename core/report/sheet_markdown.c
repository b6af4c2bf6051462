/* A sheet as a table of CommonMark with GitHub's extension, in which every cell stays text. */
#include "report/sheet.h"

#include "base/strings.h"

#include <string.h>

static bool is_markdown_syntax(const char *text, const char *at)
{
    if (*at == '_') /* inside a word it marks nothing */
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (*at == ':' || *at == '.') /* an address would become a link */
        return at[1] == '/' || (at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0);
    return strchr("\\`*[]<>|&~$#@", *at);
}

static void put_markdown(const char *raw, FILE *stream)
{
    g_autofree char *text = printable_line(raw);
    for (const char *at = text; *at; at++) {
        if (is_markdown_syntax(text, at))
            fputc('\\', stream);
        fputc(*at, stream);
    }
}

void sheet_print_markdown(const Sheet *sheet, FILE *stream)
{
    for (int c = 0; c < sheet_columns(sheet); c++) {
        fputs("| ", stream);
        put_markdown(sheet_column(sheet, c)->heading, stream);
        fputc(' ', stream);
    }
    fputs("|\n", stream);
    for (int c = 0; c < sheet_columns(sheet); c++)
        fputs(sheet_column(sheet, c)->kind == COLUMN_NUMBER ? "|---:" : "|---", stream);
    fputs("|\n", stream);

    for (int r = 0; r < sheet_rows(sheet); r++) {
        for (int c = 0; c < sheet_columns(sheet); c++) {
            const Cell *cell = sheet_cell(sheet, r, c);
            fputs(cell->best ? "| **" : "| ", stream);
            put_markdown(cell->text, stream);
            fprintf(stream, "%s%s ", cell->best ? "**" : "", cell->cached ? "†" : "");
        }
        fputs("|\n", stream);
    }
    for (guint i = 0; i < sheet->notes->len; i++) {
        fputc('\n', stream);
        put_markdown(sheet->notes->pdata[i], stream);
        fputc('\n', stream);
    }
}
