#include "server/commands/completion.h"

#include <string.h>

#include "net/command_tree.h"
#include "server/commands/argument.h"

static void suggest_argument(const command_call *call, const command_argument *argument, GPtrArray *words)
{
    for (const char *const *choice = argument->choices; choice && *choice; choice++)
        g_ptr_array_add(words, (char *)*choice);
    if (argument->suggest)
        argument->suggest(call, words);
    const GPtrArray *players = server_players(call->from.srv);
    for (guint i = 0; argument_names_player(argument) && i < players->len; i++)
        g_ptr_array_add(words, ((player *)players->pdata[i])->profile.name);
}

/* What the entry allows after `count` finished words. */
static void suggest_next(command_call *call, const command_entry *entry, const char *line, const token *typed,
                         guint count, GPtrArray *words)
{
    guint at = 0;
    for (; entry->words[at]; at++) {
        if (at == count) {
            g_ptr_array_add(words, entry->words[at]);
            return;
        }
        if (!token_is(line, typed[at], entry->words[at]))
            return;
    }
    call->row = entry->row;
    call->context = entry->context;
    for (int i = 0; i < argument_count(entry->row); i++) {
        if (at == count)
            suggest_argument(call, &entry->row->arguments[i], words);
        at += argument_width(&entry->row->arguments[i]);
    }
}

static int compare_words(const void *a, const void *b)
{
    return g_ascii_strcasecmp(*(char *const *)a, *(char *const *)b);
}

GStrv commands_complete(const commands *all, player *who, const char *line, size_t *start)
{
    g_autoptr(GArray) tokens = line_tokens(line);
    const token *typed = (const token *)tokens->data;
    guint finished = tokens->len;
    *start = strlen(line);
    if (finished > 0 && typed[finished - 1].end == *start)
        *start = typed[--finished].start;

    command_call call = call_from(all, who);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (guint i = 0; i < all->entries->len; i++) {
        if (call_may_use(&call, registry_entry(all, i)->row))
            suggest_next(&call, registry_entry(all, i), line, typed, finished, words);
    }
    for (guint i = words->len; i-- > 0;) {
        if (g_ascii_strncasecmp(words->pdata[i], line + *start, strlen(line + *start)) != 0)
            g_ptr_array_remove_index_fast(words, i);
    }
    g_ptr_array_sort(words, compare_words);

    g_autoptr(GStrvBuilder) matches = g_strv_builder_new();
    for (guint i = 0, count = 0; i < words->len && count < MAX_COMPLETIONS; i++) {
        if (i == 0 || compare_words(&words->pdata[i], &words->pdata[i - 1]) != 0) {
            g_strv_builder_add(matches, words->pdata[i]);
            count++;
        }
    }
    return g_strv_builder_end(matches);
}

bool commands_expect_place(const commands *all, player *who, const char *line, size_t *start)
{
    g_autoptr(GArray) tokens = line_tokens(line);
    const token *typed = (const token *)tokens->data;
    command_call call = call_from(all, who);
    for (guint i = 0; i < all->entries->len; i++) {
        const command_entry *entry = registry_entry(all, i);
        /* Such a command is one word, and the place is its last argument. */
        guint count = (guint)argument_count(entry->row);
        if (count == 0 || entry->row->arguments[count - 1].type != ARGUMENT_PLACE || count >= tokens->len ||
            !token_is(line, typed[0], entry->words[0]) || !call_may_use(&call, entry->row))
            continue;
        *start = typed[count].start;
        return true;
    }
    return false;
}

static void add_to_tree(command_tree *tree, const command_entry *entry)
{
    static const node_kind kinds[] = {
        [ARGUMENT_WORD] = NODE_STRING, [ARGUMENT_TEXT] = NODE_STRING,  [ARGUMENT_PLAYER] = NODE_STRING,
        [ARGUMENT_NAME] = NODE_STRING, [ARGUMENT_BLOCK] = NODE_BLOCK,  [ARGUMENT_BLOCK_POS] = NODE_BLOCK_POS,
        [ARGUMENT_POINT] = NODE_POINT, [ARGUMENT_PLACE] = NODE_STRING,
    };
    int node = TREE_ROOT;
    for (size_t i = 0; entry->words[i]; i++)
        node = command_tree_add(tree, node, NODE_LITERAL, entry->words[i], false);
    for (int i = 0; i < argument_count(entry->row); i++) {
        const command_argument *argument = &entry->row->arguments[i];
        if (argument->optional)
            command_tree_allow_end(tree, node);
        node = command_tree_add(tree, node, kinds[argument->type], argument->name,
                                argument->choices || argument->suggest || argument->type == ARGUMENT_PLACE ||
                                    argument_names_player(argument));
    }
    command_tree_allow_end(tree, node);
}

void commands_send_tree(const commands *all, player *who)
{
    command_call call = call_from(all, who);
    command_tree *tree = command_tree_new();
    for (guint i = 0; i < all->entries->len; i++) {
        if (call_may_use(&call, registry_entry(all, i)->row))
            add_to_tree(tree, registry_entry(all, i));
    }
    send_command_tree(who->out, tree);
    command_tree_free(tree);
}
