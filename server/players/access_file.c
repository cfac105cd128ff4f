#include "server/players/access_file.h"

#include <json.h>
#include <time.h>

#include "config/values.h"
#include "core/files.h"
#include "core/json_fields.h"
#include "net/profile.h"
#include "server/listener.h"

enum { MOST_BYTES = 16 << 20 };

static const char date_format[] = "%Y-%m-%d %H:%M:%S %z";

static const char *const file_names[LIST_COUNT] = {
    [LIST_OPERATORS] = "ops.json",       [LIST_WHITELIST] = "whitelist.json",
    [LIST_BANS] = "banned-players.json", [LIST_ADDRESS_BANS] = "banned-ips.json",
    [LIST_MUTES] = "muted-players.json",
};

void access_entry_free(void *value)
{
    access_entry *entry = value;
    g_free(entry->name);
    g_free(entry->reason);
    g_free(entry->source);
    g_free(entry);
}

static GPtrArray *access_entries_new(void)
{
    return g_ptr_array_new_with_free_func(access_entry_free);
}

access_entry *access_entry_copy(const access_entry *entry)
{
    access_entry *copy = g_memdup2(entry, sizeof *entry);
    copy->name = g_strdup(entry->name);
    copy->reason = g_strdup(entry->reason);
    copy->source = g_strdup(entry->source);
    return copy;
}

char *access_file_path(const char *folder, access_list list)
{
    return g_build_filename(folder, file_names[list], NULL);
}

char *access_date_text(int64_t unix_seconds)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(unix_seconds);
    return date ? g_date_time_format(date, date_format) : g_strdup("forever");
}

static bool read_date(const char *text, int64_t *out, error *err)
{
    if (!text || g_ascii_strcasecmp(text, "forever") == 0)
        return true;
    struct tm date = {0};
    if (!strptime(text, date_format, &date))
        return error_set(err, "\"%s\" is not \"forever\" or a date such as \"2030-12-31 18:00:00 +0000\"",
                         text);
    long offset = date.tm_gmtoff;
    *out = MAX(timegm(&date) - offset, 1);
    return true;
}

/* Also of the no-break spaces that come with text pasted from a page. */
static char *trimmed(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *start = valid, *end = valid + strlen(valid);
    while (g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (end > start && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(start, end - start);
}

/* Keys in lower case, and values as trimmed text, in which null is empty. */
static bool read_members(json_object *object, GHashTable *members, error *err)
{
    if (!json_object_is_type(object, json_type_object))
        return true;
    json_object_iter member;
    json_object_object_foreachC(object, member)
    {
        char *text = trimmed(member.val ? json_object_get_string(member.val) : "");
        if (!g_hash_table_insert(members, g_ascii_strdown(member.key, -1), text))
            return error_set(err, "it has \"%s\" twice", member.key);
    }
    return true;
}

/* NULL when it is missing or empty. */
static char *text_member(GHashTable *members, const char *key)
{
    char *text = g_hash_table_lookup(members, key);
    return text && text[0] != '\0' ? text : NULL;
}

static bool read_identity(GHashTable *members, access_entry *entry, error *err)
{
    const char *id = text_member(members, "uuid");
    entry->name = text_member(members, "name");
    if (id && !uuid_from_text(id, &entry->id))
        return error_set(err, "\"%s\" is not a UUID", id);
    if (!id && !entry->name)
        return error_set(err, "it needs a \"name\" or a \"uuid\", as in {\"name\": \"Alex\"}");
    if (!id && !player_name_is_valid(entry->name))
        return error_set(err, "\"%s\" cannot be a player's name", entry->name);
    if (!entry->name)
        entry->name = "";
    return true;
}

/* No level means the highest, so a key that may be a misspelt "level" is not passed over. */
static bool check_level_is_left_out(GHashTable *members, error *err)
{
    static const char *const known[] = {"uuid", "name", "bypassesplayerlimit", NULL};
    g_autofree const char **keys = (const char **)g_hash_table_get_keys_as_array(members, NULL);
    for (size_t i = 0; keys[i]; i++) {
        if (!g_strv_contains(known, keys[i]))
            return error_set(err, "it has the unknown key \"%s\" and no \"level\"; give a level from 0 to 4",
                             keys[i]);
    }
    return true;
}

static bool read_operator(GHashTable *members, access_entry *entry, error *err)
{
    const char *level = g_hash_table_lookup(members, "level");
    const char *bypasses = text_member(members, "bypassesplayerlimit");
    int rank = RANK_OWNER;
    if (!level && !check_level_is_left_out(members, err))
        return false;
    if (level && !value_int(level, RANK_PLAYER, RANK_OWNER, &rank, err))
        return error_set(err, "\"level\" must be a whole number from 0 to 4, not %s",
                         level[0] ? level : "empty");
    entry->rank = rank;
    return !bypasses || value_switch(bypasses, &entry->bypasses_limit, err) ||
           error_prefix(err, "bypassesPlayerLimit");
}

static bool add_entry(GPtrArray *entries, json_object *object, access_list list, error *err)
{
    g_autoptr(GHashTable) members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!read_members(object, members, err))
        return false;
    access_entry entry = {.reason = text_member(members, "reason"), .source = text_member(members, "source")};
    char address[ADDRESS_SIZE];
    if (list == LIST_ADDRESS_BANS) {
        const char *given = text_member(members, "ip");
        if (!given || !address_normalise(given, address))
            return error_set(err, "it needs an address, as in {\"ip\": \"192.0.2.1\"}");
        entry.name = address;
    } else if (!read_identity(members, &entry, err)) {
        return false;
    }
    if ((list == LIST_OPERATORS && !read_operator(members, &entry, err)) ||
        !read_date(text_member(members, "created"), &entry.created, err) ||
        !read_date(text_member(members, "expires"), &entry.expires, err))
        return error_prefix(err, "%s", entry.name[0] ? entry.name : text_member(members, "uuid"));
    g_ptr_array_add(entries, access_entry_copy(&entry));
    return true;
}

static json_object *parse_array(const char *text, size_t size, error *err)
{
    json_tokener *parser = json_tokener_new();
    json_object *root = json_tokener_parse_ex(parser, text, (int)size + 1);
    size_t end = MIN(json_tokener_get_parse_end(parser), size);
    if (!json_object_is_type(root, json_type_array) || end < size) {
        int line = 1;
        for (size_t i = 0; i < end; i++)
            line += text[i] == '\n';
        error_set(err, "line %d: %s; the file must be one JSON list in UTF-8", line,
                  root ? "unexpected content" : json_tokener_error_desc(json_tokener_get_error(parser)));
        g_clear_pointer(&root, json_object_put);
    }
    json_tokener_free(parser);
    return root;
}

static bool add_entries(GPtrArray *entries, const char *text, access_list list, error *err)
{
    if (!text[strspn(text, " \t\n")])
        return true;
    g_autoptr(json_object) root = parse_array(text, strlen(text), err);
    bool ok = root != NULL;
    for (size_t i = 0; ok && i < json_object_array_length(root); i++)
        ok = add_entry(entries, json_object_array_get_idx(root, i), list, err) ||
             error_prefix(err, "entry %zu", i + 1);
    return ok;
}

GPtrArray *access_file_load(const char *folder, access_list list, error *err)
{
    g_autofree char *path = access_file_path(folder, list);
    g_autoptr(GPtrArray) entries = access_entries_new();
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&entries);
    g_autofree char *text = file_read_text(path, MOST_BYTES, err);
    bool ok = text && (add_entries(entries, text, list, err) || error_prefix(err, "%s", path));
    return ok ? g_steal_pointer(&entries) : NULL;
}

static void add_penalty(json_object *object, const access_entry *entry)
{
    g_autofree char *created = access_date_text(entry->created);
    g_autofree char *expires = access_date_text(entry->expires);
    json_add_text(object, "created", created);
    json_add_text(object, "source", entry->source ? entry->source : "Server");
    json_add_text(object, "expires", entry->expires != 0 ? expires : "forever");
    json_add_text(object, "reason", entry->reason ? entry->reason : "");
}

char *access_file_text(const GPtrArray *entries, access_list list)
{
    g_autoptr(json_object) root = json_object_new_array();
    for (guint i = 0; i < entries->len; i++) {
        const access_entry *entry = entries->pdata[i];
        json_object *object = json_append_object(root);
        char id[UUID_TEXT_SIZE];
        if (!uuid_is_nil(entry->id))
            json_add_text(object, "uuid", uuid_format(entry->id, id));
        json_add_text(object, list == LIST_ADDRESS_BANS ? "ip" : "name", entry->name);
        if (list == LIST_OPERATORS) {
            json_add_int(object, "level", entry->rank);
            json_add_bool(object, "bypassesPlayerLimit", entry->bypasses_limit);
        } else if (list != LIST_WHITELIST) {
            add_penalty(object, entry);
        }
    }
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    return g_strconcat(json_object_to_json_string_ext(root, style), "\n", NULL);
}

bool access_has_expired(const access_entry *entry)
{
    return entry->expires != 0 && entry->expires <= time(NULL);
}

bool access_files_load(const char *folder, GPtrArray *lists[LIST_COUNT], error *err)
{
    for (access_list list = 0; list < LIST_COUNT; list++) {
        lists[list] = access_file_load(folder, list, err);
        if (!lists[list])
            return false;
    }
    return true;
}

void access_lists_free(GPtrArray *lists[LIST_COUNT])
{
    for (access_list list = 0; list < LIST_COUNT; list++)
        g_clear_pointer(&lists[list], g_ptr_array_unref);
}
