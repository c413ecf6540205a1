/* A precedence-climbing parser that builds the graph as it reads. */
#include "value/expression.h"

#include "base/number.h"
#include "value/color.h"
#include "value/vocabulary.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 127, MAX_ARGUMENTS = 16 };

typedef struct {
    sr_graph *graph;
    const char *text, *next;
    sr_where start;
    bool typed; /* by the user, so that columns in it mean something */
    sr_names names;
} parser;

typedef enum { RANGE, CHOICE, EITHER, BOTH, COMPARISON, SUM, PRODUCT, POWER } precedence;

typedef struct {
    const char *symbol;
    precedence level;
    sr_operation operation;
    const char *formula; /* of a and b, where no one operation does it */
} infix;

/* A symbol comes before any that it starts with. */
static const infix infixes[] = {
    {"..", RANGE, .formula = "mix(a, b, rand())"},
    {"?", CHOICE, SR_OP_SELECT},
    {"or", EITHER, .formula = "a ? 1 : b ? 1 : 0"},
    {"||", EITHER, .formula = "a or b"},
    {"and", BOTH, .formula = "a ? (b ? 1 : 0) : 0"},
    {"&&", BOTH, .formula = "a and b"},
    {"<=", COMPARISON, SR_OP_AT_MOST},
    {"<", COMPARISON, SR_OP_LESS},
    {">=", COMPARISON, .formula = "b <= a"},
    {">", COMPARISON, .formula = "b < a"},
    {"==", COMPARISON, SR_OP_EQUAL},
    {"!=", COMPARISON, .formula = "not a == b"},
    {"+", SUM, SR_OP_ADD},
    {"-", SUM, SR_OP_SUBTRACT},
    {"*", PRODUCT, SR_OP_MULTIPLY},
    {"/", PRODUCT, SR_OP_DIVIDE},
    {"%", PRODUCT, SR_OP_MODULO},
    {"^", POWER, SR_OP_POWER},
};

/* Slips that are recognised by the text at which parsing stops. */
static const struct {
    const char *start, *advice;
} common_mistakes[] = {
    {",", "unexpected \",\": write decimals with a point (1.5), a range as 1..5 and a vector as [1, 5]"},
    {"=", "unexpected \"=\": to compare, write =="},
    {"*", "unexpected \"*\": a power is written a ^ b"},
    {"$", "\"$\" goes only before a whole value; in an expression, write the param's name alone"},
    {"\"", "a quoted name goes only in a function that takes one, such as rand(\"name\") or image(\"map.png\", u, v)"},
    {"\u00b0", "leave out the degree sign: angles are in degrees already"},
};

static sr_term parse(parser *self, precedence lowest);

static bool in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (in_name(text[length]))
        length++;
    return length;
}

/* Makes `place` the place of any failure from here on. */
static sr_graph *at(parser *self, const char *place)
{
    self->graph->where = self->start;
    if (self->typed && self->start.column)
        self->graph->where.column += (int)(place - self->text);
    return self->graph;
}

static const char *skip_space(parser *self)
{
    while (isspace((unsigned char)*self->next))
        self->next++;
    return self->next;
}

SR_INLINE bool sees(parser *self, const char *symbol)
{
    if (*skip_space(self) != *symbol)
        return false;
    const size_t length = strlen(symbol);
    return strncmp(self->next, symbol, length) == 0 && !(in_name(*symbol) && in_name(self->next[length]));
}

SR_INLINE bool accept(parser *self, const char *symbol)
{
    const bool seen = sees(self, symbol);
    self->next += seen ? strlen(symbol) : 0;
    return seen;
}

static sr_term unexpected(parser *self, const char *wanted)
{
    sr_graph *graph = at(self, skip_space(self));
    if (!*self->next)
        return sr_graph_fail(graph, "expected %s at the end of \"%.80s\"", wanted, self->text);
    for (size_t i = 0; i < SR_COUNT(common_mistakes); i++)
        if (sees(self, common_mistakes[i].start))
            return sr_graph_fail(graph, "%s", common_mistakes[i].advice);
    return sr_graph_fail(graph, "expected %s before \"%.40s\"", wanted, self->next);
}

static void expect(parser *self, const char *symbol, const char *wanted)
{
    if (!accept(self, symbol))
        unexpected(self, wanted);
}

static const infix *next_infix(parser *self)
{
    const char first = *skip_space(self);
    if (!first || first == ',' || first == ')')
        return NULL;
    for (size_t i = 0; i < SR_COUNT(infixes); i++)
        if (first == infixes[i].symbol[0] && sees(self, infixes[i].symbol))
            return &infixes[i];
    return NULL;
}

static sr_term parse_number(parser *self)
{
    double number = 0;
    const char *start = self->next;
    self->next = sr_scan_decimal(start, &number);
    if (self->next == start)
        return unexpected(self, "a value");
    if (isinf((float)number))
        return sr_graph_fail(at(self, start), "this number is too large; the limit is 3.4e38");
    if (!next_infix(self) && isalpha((unsigned char)*self->next))
        return sr_graph_fail(at(self, self->next),
                             "unexpected \"%.*s\" after a number: numbers take no unit (they are metres, seconds or "
                             "degrees already), and multiplying needs a *",
                             (int)name_length(self->next), self->next);
    if (strcmp(self->next, "%") == 0)
        return sr_graph_fail(at(self, self->next), "there are no percentages: write %g", number / 100);
    if (sees(self, "..."))
        return sr_graph_fail(at(self, self->next), "a range has two dots, as in 1..5 or 0.1..0.5");
    return sr_number((float)number);
}

/* Quotes hold a name or, since YAML has taught everyone to quote those, a colour. */
static sr_term parse_argument(parser *self, const char *function)
{
    const char *quote = skip_space(self);
    if (*quote != '"' && *quote != '\'')
        return parse(self, RANGE);
    const char *end = strchr(quote + 1, *quote);
    if (!end)
        return sr_graph_fail(at(self, quote), "this quote is never closed");
    const size_t digits = quote[1] == '#' ? strspn(quote + 2, "0123456789abcdefABCDEF") : 0;
    if (digits && quote + 2 + digits == end && !sr_function_takes_name(function)) {
        self->next = end + 1;
        return sr_hex_color(at(self, quote + 1), quote + 2, digits);
    }
    sr_term name = {.text = quote + 1, .length = (int)(end - quote - 1)};
    for (const char *letter = quote + 1; letter < end; letter++)
        name.salt = sr_hash(name.salt, (unsigned char)*letter);
    self->next = end + 1;
    return name;
}

/* The items up to a closing bracket, as the arguments of `function` or, if that is NULL, as a vector. */
static sr_term parse_items(parser *self, const char *start, const char *function)
{
    sr_term items[MAX_ARGUMENTS];
    items[0] = (sr_term){0};
    size_t count = 0;
    const char *closing = function ? ")" : "]";
    if (!sees(self, closing))
        do {
            if (count == MAX_ARGUMENTS)
                return sr_graph_fail(at(self, start), "more than %d items in brackets", MAX_ARGUMENTS);
            items[count++] = function ? parse_argument(self, function) : parse(self, RANGE);
        } while (accept(self, ","));
    expect(self, closing, function ? "\",\" or \")\"" : "\",\" or \"]\"");
    return function ? sr_call(at(self, start), function, items, count) : sr_vector(at(self, start), items, count);
}

static sr_term look_up(parser *self, const char *name)
{
    sr_term term;
    if (self->names.find(self->names.context, name, &term) || sr_find_name(self->graph, name, &term))
        return term;
    if (sr_is_function(name))
        return sr_graph_fail(self->graph, "\"%s\" is a function: write %s(...)", name, name);
    sr_suggestion suggestion = {.typed = name};
    if (self->names.suggest)
        self->names.suggest(self->names.context, &suggestion);
    sr_suggest_names(&suggestion);
    return sr_graph_fail(self->graph, "unknown name \"%s\"%s", name, sr_suggestion_hint(&suggestion));
}

static sr_term parse_name(parser *self)
{
    const char *start = self->next;
    size_t length = name_length(start);
    if (sees(self, "parent") && start[length] == '.' && in_name(start[length + 1]))
        length += 1 + name_length(start + length + 1);
    if (length > LONGEST_NAME)
        return sr_graph_fail(at(self, start), "a name has at most %d letters", LONGEST_NAME);
    char name[LONGEST_NAME + 1];
    *(char *)mempcpy(name, start, length) = '\0';
    self->next += length;
    if (accept(self, "("))
        return parse_items(self, start, name);
    at(self, start);
    return look_up(self, name);
}

static sr_term parse_primary(parser *self)
{
    const char *start = skip_space(self);
    if (accept(self, "(")) {
        const sr_term inner = parse(self, RANGE);
        expect(self, ")", "\")\"");
        return inner;
    }
    if (accept(self, "["))
        return parse_items(self, start, NULL);
    if (accept(self, "#")) {
        const size_t length = name_length(self->next);
        self->next += length;
        return sr_hex_color(at(self, start), start + 1, length);
    }
    return in_name(*start) && !isdigit((unsigned char)*start) ? parse_name(self) : parse_number(self);
}

static sr_term parse_components(parser *self, sr_term term)
{
    static const char letters[] = "xyzrgb";
    while (self->next[0] == '.' && isalpha((unsigned char)self->next[1])) {
        const char *name = ++self->next, *letter = strchr(letters, *name);
        const size_t length = name_length(name);
        self->next += length;
        if (!letter || length > 1)
            return sr_graph_fail(at(self, name), "unknown component \"%.*s\"; there are x, y, z and r, g, b",
                                 (int)length, name);
        term = sr_component(term, (int)(letter - letters) % 3);
    }
    return term;
}

static sr_term parse_operand(parser *self)
{
    if (accept(self, "-"))
        return SR_DO(self->graph, SUBTRACT, sr_number(0), parse(self, POWER));
    if (accept(self, "+"))
        return parse(self, POWER);
    if (accept(self, "!"))
        return SR_DO(self->graph, EQUAL, parse(self, POWER), sr_number(0));
    if (accept(self, "not"))
        return SR_DO(self->graph, EQUAL, parse(self, COMPARISON), sr_number(0));
    return parse_components(self, parse_primary(self));
}

static sr_term parse_infix(parser *self, const infix *sign, sr_term left)
{
    const char *place = self->next;
    self->next += strlen(sign->symbol);
    sr_term operands[3] = {left};
    /* Powers and choices group to the right. */
    operands[1] = parse(self, sign->level == POWER || sign->level == CHOICE ? sign->level : sign->level + 1);
    if (sign->level == CHOICE) {
        expect(self, ":", "\":\"");
        operands[2] = parse(self, CHOICE);
    }
    const infix *following = next_infix(self);
    if (following && following->level == sign->level && sign->level == COMPARISON)
        return sr_graph_fail(at(self, self->next), "comparisons do not chain: write a < b and b < c");
    if (following && following->level == sign->level && sign->level == RANGE)
        return sr_graph_fail(at(self, self->next), "a range has two ends; for more, write {pick: [...]}");
    return sign->formula ? sr_formula(at(self, place), "a, b", sign->formula, operands)
                         : sr_apply(at(self, place), sign->operation, (sr_immediate){0}, operands);
}

static sr_term parse(parser *self, precedence lowest)
{
    if (!sr_graph_enter(at(self, self->next)))
        return sr_number(0);
    sr_term term = parse_operand(self);
    for (const infix *sign = next_infix(self); sign && sign->level >= lowest && !self->graph->failed;
         sign = next_infix(self))
        term = parse_infix(self, sign, term);
    self->graph->depth--;
    return term;
}

static sr_term parse_all(sr_graph *graph, const char *text, sr_names names, bool typed)
{
    parser self = {.graph = graph, .text = text, .next = text, .start = graph->where, .typed = typed, .names = names};
    const sr_term term = parse(&self, RANGE);
    if (*skip_space(&self))
        unexpected(&self, "an operator");
    graph->where = self.start;
    return term;
}

sr_term sr_expression(sr_graph *graph, const char *text, sr_names names)
{
    if (!*text)
        return sr_graph_fail(graph, "the value is empty; a colour needs quotes, as in \"#ff8800\"");
    return parse_all(graph, text, names, true);
}

typedef struct {
    const char *parameters;
    const sr_term *arguments;
} call;

static bool find_argument(void *context, const char *name, sr_term *term)
{
    const call *self = context;
    const sr_term *argument = self->arguments;
    for (const char *next = self->parameters; *next; argument++) {
        const size_t length = name_length(next);
        if (strncmp(next, name, length) == 0 && !name[length]) {
            *term = *argument;
            return true;
        }
        next += length + strspn(next + length, ", ");
    }
    return false;
}

sr_term sr_formula(sr_graph *graph, const char *parameters, const char *formula, const sr_term *arguments)
{
    return parse_all(graph, formula, (sr_names){&(call){parameters, arguments}, find_argument}, false);
}
