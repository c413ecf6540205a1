#include "cli/sheet_text.h"

#include "base/printout.h"
#include "cli/csv.h"

#include <string.h>

static const char *const headings[] = {"burst time", "time", "shell", "effect", "x", "y", "z", "angle", "duration"};

static void print_quoted(FILE *file, const char *text)
{
    fputc('\'', file);
    for (; *text; text++)
        fprintf(file, *text == '\'' ? "%c'" : "%c", *text);
    fputc('\'', file);
}

/* As YAML on one line. */
static void print_flow(FILE *file, const sr_node *node, bool bracketed)
{
    if (node->kind == SR_SCALAR) {
        if (*node->text && !strpbrk(node->text, " ,:#'\"[]{}&*!|>%@`?"))
            fputs(node->text, file);
        else
            print_quoted(file, node->text);
        return;
    }
    const char *brackets = node->kind == SR_MAP ? "{}" : "[]";
    fprintf(file, "%.*s", bracketed, brackets);
    for (size_t i = 0; i < node->count; i++) {
        fputs(i ? ", " : "", file);
        if (node->kind == SR_MAP)
            fprintf(file, "%s: ", node->items[i]->key);
        print_flow(file, node->items[i], true);
    }
    fprintf(file, "%.*s", bracketed, brackets + 1);
}

static void print_row(sr_arena *arena, FILE *file, const bool *used, const sr_node *cells, const sr_node *params)
{
    for (size_t column = 0; column < SR_COUNT(headings); column++) {
        const sr_node *cell = sr_node_get(cells, headings[column]);
        sr_print_csv_field(file, cell ? cell->text : "");
        fputs(used[column] ? "," : "", file);
    }
    if (params) {
        sr_printout flow;
        print_flow(sr_printout_open(&flow), params, false);
        sr_print_csv_field(file, (const char *)sr_printout_close(&flow, arena).data);
    }
    fputc('\n', file);
}

sr_bytes sr_sheet_text(sr_arena *arena, const sr_node *sheet)
{
    const sr_node *settings = sr_node_get(sheet, "settings"), *rows = sr_node_get(sheet, "rows");
    sr_printout text;
    FILE *file = sr_printout_open(&text);
    bool used[SR_COUNT(headings)] = {0};
    for (size_t column = 0; column < SR_COUNT(headings); column++) {
        for (size_t i = 0; i < rows->count && !used[column]; i++)
            used[column] = sr_node_get(rows->items[i], headings[column]) != NULL;
        if (used[column])
            fprintf(file, "%s,", headings[column]);
    }
    fputs("params\n", file);
    for (size_t i = 0; i < settings->count; i++)
        print_row(arena, file, used, NULL, settings->items[i]);
    for (size_t i = 0; i < rows->count; i++)
        print_row(arena, file, used, rows->items[i], sr_node_get(rows->items[i], "params"));
    return sr_printout_close(&text, arena);
}
