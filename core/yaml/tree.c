/* Making, searching and writing trees. */
#include "yaml/tree.h"

#include <math.h>
#include <string.h>

struct Arena {
    GPtrArray *blocks;
};

static void arena_clear(void *data)
{
    const Arena *arena = data;
    g_ptr_array_unref(arena->blocks);
}

Arena *arena_new(void)
{
    Arena *arena = kedge_object_new(sizeof *arena, arena_clear);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void *arena_keep(Arena *arena, void *memory)
{
    g_ptr_array_add(arena->blocks, memory);
    return memory;
}

static Tree *tree_new(Arena *arena, const Tree *place, TreeKind kind)
{
    Tree *tree = arena_keep(arena, g_new(Tree, 1));
    *tree =
        (Tree){.kind = kind, .origin = place->origin, .line = place->line, .column = place->column};
    return tree;
}

Tree *tree_new_scalar(Arena *arena, const Tree *place, const char *text)
{
    Tree *scalar = tree_new(arena, place, TREE_SCALAR);
    scalar->text = arena_keep(arena, g_strdup(text));
    return scalar;
}

Tree *tree_new_collection(Arena *arena, const Tree *place, TreeKind kind, int count)
{
    Tree *collection = tree_new(arena, place, kind);
    collection->count = count;
    collection->items = arena_keep(arena, g_new0(const Tree *, count));
    if (kind == TREE_MAP)
        collection->keys = arena_keep(arena, g_new0(const Tree *, count));
    return collection;
}

const Tree *tree_new_pair(Arena *arena, const Tree *key, const Tree *value)
{
    Tree *map = tree_new_collection(arena, key, TREE_MAP, 1);
    map->keys[0] = key;
    map->items[0] = value;
    return map;
}

static bool spells_null(const char *text)
{
    static const char *const spellings[] = {"", "~", "null", "Null", "NULL", NULL};
    return g_strv_contains(spellings, text);
}

bool tree_is_null(const Tree *tree)
{
    return !tree || (tree->kind == TREE_SCALAR && !tree->quoted && spells_null(tree->text));
}

bool tree_is(const Tree *scalar, const char *text)
{
    return scalar->kind == TREE_SCALAR && g_str_equal(scalar->text, text);
}

int tree_count(const Tree *tree)
{
    return tree ? tree->count : 0;
}

const Tree *tree_get(const Tree *map, const char *key)
{
    for (int i = 0; map && map->kind == TREE_MAP && i < map->count; i++)
        if (tree_is(map->keys[i], key))
            return map->items[i];
    return NULL;
}

bool tree_number(const Tree *tree, double *number)
{
    if (tree->kind != TREE_SCALAR || tree->text[strspn(tree->text, "0123456789+-.eE")] != '\0')
        return false;
    char *end = NULL;
    *number = g_ascii_strtod(tree->text, &end);
    return end != tree->text && *end == '\0' && isfinite(*number);
}

static bool needs_quotes(const char *text)
{
    static const char harmless[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./+-";
    const bool marker =
        g_str_equal(text, "-") || g_str_has_prefix(text, "---") || g_str_has_prefix(text, "...");
    return marker || spells_null(text) || text[strspn(text, harmless)] != '\0';
}

char *yaml_quote(const char *text)
{
    if (!needs_quotes(text))
        return g_strdup(text);

    GString *yaml = g_string_new("\"");
    while (*text) {
        const gunichar c = g_utf8_get_char_validated(text, -1);
        const bool valid = g_unichar_validate(c); /* a file's name need not be UTF-8 */
        if (!valid)
            g_string_append_printf(yaml, "\\x%02X", (guchar)*text);
        else if (c == '"' || c == '\\')
            g_string_append_printf(yaml, "\\%c", *text);
        else if (c == ' ' || g_unichar_isgraph(c))
            g_string_append_unichar(yaml, c);
        else
            g_string_append_printf(yaml, c <= 0xFFFF ? "\\u%04X" : "\\U%08X", c);
        text = valid ? g_utf8_next_char(text) : text + 1;
    }
    return g_string_free(g_string_append_c(yaml, '"'), false);
}

char *yaml_literal(const char *text)
{
    g_autoptr(GString) doubled = g_string_new(text);
    g_string_replace(doubled, "$", "$$", 0);
    return yaml_quote(doubled->str);
}

static void append_tree(GString *yaml, const Tree *tree)
{
    if (tree->kind == TREE_SCALAR) {
        g_autofree char *text = tree_is_null(tree) ? g_strdup("null") : yaml_quote(tree->text);
        g_string_append(yaml, text);
        return;
    }
    g_string_append_c(yaml, tree->kind == TREE_MAP ? '{' : '[');
    for (int i = 0; i < tree->count; i++) {
        if (i > 0)
            g_string_append(yaml, ", ");
        if (tree->kind == TREE_MAP) {
            append_tree(yaml, tree->keys[i]);
            g_string_append(yaml, ": ");
        }
        append_tree(yaml, tree->items[i]);
    }
    g_string_append_c(yaml, tree->kind == TREE_MAP ? '}' : ']');
}

char *tree_to_yaml(const Tree *tree)
{
    GString *yaml = g_string_new(NULL);
    append_tree(yaml, tree);
    return g_string_free(yaml, false);
}
