#include "server/commands/argument.h"

#include <string.h>

#include "config/values.h"

enum { MAX_COORDINATE = 30000000 };

int argument_count(const command *row)
{
    int count = 0;
    while (count < COMMAND_MAX_ARGUMENTS && row->arguments[count].name)
        count++;
    return count;
}

guint argument_width(const command_argument *argument)
{
    return argument->type == ARGUMENT_BLOCK_POS || argument->type == ARGUMENT_POINT ? 3 : 1;
}

bool argument_names_player(const command_argument *argument)
{
    return argument->type == ARGUMENT_PLAYER || argument->type == ARGUMENT_NAME;
}

static bool takes_the_rest(const command_argument *argument)
{
    return argument->type == ARGUMENT_TEXT || argument->type == ARGUMENT_PLACE;
}

bool arguments_fit(const command *row, guint word_count)
{
    for (int i = 0; i < argument_count(row); i++) {
        const command_argument *argument = &row->arguments[i];
        if (word_count < argument_width(argument))
            return word_count == 0 && argument->optional;
        word_count = takes_the_rest(argument) ? 0 : word_count - argument_width(argument);
    }
    return word_count == 0;
}

static bool read_coordinate(const command_call *call, const char *text, double own, bool centred, double *out,
                            error *err)
{
    bool relative = text[0] == '~';
    if (relative && !call->who)
        return error_set(err, "the console has no position for ~ to count from");
    double number = 0;
    if ((!relative || text[1]) &&
        !value_number(text + relative, -MAX_COORDINATE, MAX_COORDINATE, &number, err))
        return false;
    *out = relative ? own + number : number + (centred && !strpbrk(text, ".,") ? 0.5 : 0);
    return true;
}

static bool read_point(const command_call *call, const char *line, const token words[3], pose *out,
                       error *err)
{
    *out = call->who ? call->who->at : (pose){0};
    double *axes[] = {&out->x, &out->y, &out->z};
    for (int i = 0; i < 3; i++) {
        g_autofree char *text = g_strndup(line + words[i].start, words[i].end - words[i].start);
        if (!read_coordinate(call, text, *axes[i], axes[i] != &out->y, axes[i], err))
            return false;
    }
    return true;
}

static bool read_player(const command_call *call, const char *name, player **out, error *err)
{
    bool is_self = !name || strcmp(name, "@s") == 0;
    *out = is_self ? call->who : server_player_named(call->from.srv, name);
    return *out || (is_self ? error_set(err, "on the console, name a player")
                            : error_set(err, "nobody named %s is here", name));
}

static bool read_value(const command_call *call, argument_type type, const char *line, const token *words,
                       argument_value *out, error *err)
{
    if (type == ARGUMENT_PLAYER)
        return read_player(call, out->text, &out->who, err);
    if (!out->text)
        return true;
    if (type == ARGUMENT_BLOCK) {
        g_autofree char *lower = g_ascii_strdown(out->text, -1);
        return block_parse(lower, &out->block) || error_set(err, "there is no block \"%s\"", out->text);
    }
    if (type != ARGUMENT_POINT && type != ARGUMENT_BLOCK_POS)
        return true;
    pose point;
    if (!read_point(call, line, words, &point, err))
        return false;
    if (type == ARGUMENT_POINT)
        out->point = point;
    else
        out->at = pose_block(point);
    return true;
}

static bool check_rank(const command_call *call, const command_argument *argument, const char *text,
                       error *err)
{
    return !text || !argument_names_player(argument) || argument->any_rank ||
           call_may_act_on(call, text, err);
}

bool arguments_read(command_call *call, const char *line, const token *words, guint word_count,
                    GPtrArray *texts, error *err)
{
    for (int i = 0; i < argument_count(call->row); i++) {
        const command_argument *argument = &call->row->arguments[i];
        guint width = takes_the_rest(argument) ? word_count : MIN(argument_width(argument), word_count);
        if (width > 0) {
            char *text = g_strndup(line + words[0].start, words[width - 1].end - words[0].start);
            g_ptr_array_add(texts, text);
            call->arguments[i].text = text;
        }
        if (!read_value(call, argument->type, line, words, &call->arguments[i], err) ||
            !check_rank(call, argument, call->arguments[i].text, err))
            return false;
        words += width;
        word_count -= width;
    }
    return true;
}

char *command_usage(const command *row)
{
    GString *usage = g_string_new(row->words);
    for (int i = 0; i < argument_count(row); i++)
        g_string_append_printf(usage, row->arguments[i].optional ? " [%s]" : " <%s>", row->arguments[i].name);
    return g_string_free(usage, FALSE);
}
