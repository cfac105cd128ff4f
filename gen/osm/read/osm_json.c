/* An answer can be gigabytes, and json-c holds all that it parses. So the objects of the list "elements" are
 * cut out and parsed one by one, and what is left around them is parsed last. */
#include <string.h>

#include "core/json_fields.h"
#include "gen/osm/read/text_formats.h"

enum { LIST_DEPTH = 2, LONGEST_ENVELOPE = 1 << 20, LONGEST_ELEMENT = 256 << 20 };

typedef struct {
    element_draft draft;
    GString *envelope, *object;
    int depth, line;
    bool is_in_text, is_escaped, is_in_list;
} json_reading;

static fixed_place place_of(json_object *parent, const char *lat, const char *lon)
{
    return place_in_degrees(json_get_text(parent, lat), json_get_text(parent, lon));
}

static osm_id id_of(json_object *parent, const char *number)
{
    return (osm_id){osm_type_named(json_get_text(parent, "type")), json_get_int(parent, number)};
}

static void add_nodes(element_draft *draft, json_object *way)
{
    json_object *numbers = json_object_object_get(way, "nodes"),
                *places = json_object_object_get(way, "geometry");
    for (size_t i = 0; i < MAX(json_length(numbers), json_length(places)); i++)
        draft_add_node(draft, json_object_get_int64(json_item(numbers, i)),
                       place_of(json_item(places, i), "lat", "lon"));
}

static void take_element(element_draft *draft, json_object *object)
{
    json_object *members = json_object_object_get(object, "members"),
                *tags = json_object_object_get(object, "tags");
    osm_id id = id_of(object, "id");
    draft->item =
        (element){.type = id.type,
                  .number = id.number,
                  .version = (uint32_t)json_object_get_int(json_object_object_get(object, "version")),
                  .is_deleted = g_strcmp0(json_get_text(object, "visible"), "false") == 0,
                  .at = place_of(object, "lat", "lon")};
    for (size_t i = 0; i < json_length(members); i++) {
        json_object *member = json_item(members, i);
        add_nodes(draft, member);
        draft_add_member(draft, id_of(member, "ref"), json_get_text(member, "role"));
    }
    add_nodes(draft, object);
    if (json_object_is_type(tags, json_type_object)) {
        json_object_iter entry;
        json_object_object_foreachC(tags, entry)
            draft_add_tag(draft, entry.key, json_object_get_string(entry.val));
    }
    draft_finish(draft);
}

static bool refuse_syntax(const json_reading *in, error *err)
{
    return error_set(err, "the JSON is not valid, at line %d or before", in->line);
}

static bool refuse_content(error *err)
{
    return error_set(err, "this JSON is not an Overpass answer: it has no list of \"elements\"; give "
                          "GeoJSON with --vector");
}

static bool finish_object(json_reading *in, error *err)
{
    json_object *object = json_tokener_parse(in->object->str);
    if (!object)
        return refuse_syntax(in, err);
    take_element(&in->draft, object);
    json_object_put(object);
    g_string_truncate(in->object, 0);
    return true;
}

static bool ends_with_list_name(const GString *envelope)
{
    enum { TAIL = 200 };
    return g_regex_match_simple("\"elements\"\\s*:\\s*$",
                                envelope->str + envelope->len - MIN(envelope->len, TAIL), G_REGEX_RAW, 0);
}

static bool take_letter(json_reading *in, char letter, error *err)
{
    int before = in->depth;
    in->line += letter == '\n';
    if (in->is_in_text) {
        in->is_in_text = in->is_escaped || letter != '"';
        in->is_escaped = !in->is_escaped && letter == '\\';
    } else {
        in->is_in_text = letter == '"';
        in->depth += (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
    }
    if (in->is_in_list && MAX(before, in->depth) > LIST_DEPTH) {
        g_string_append_c(in->object, letter);
        if (in->object->len > LONGEST_ELEMENT)
            return refuse_syntax(in, err);
        return in->depth > LIST_DEPTH || finish_object(in, err);
    }
    if (in->is_in_list && in->depth == LIST_DEPTH)
        return letter == ',' || g_ascii_isspace(letter) || refuse_syntax(in, err);
    in->is_in_list =
        letter == '[' && before < in->depth && in->depth == LIST_DEPTH && ends_with_list_name(in->envelope);
    g_string_append_c(in->envelope, letter);
    return in->envelope->len < LONGEST_ENVELOPE || refuse_content(err);
}

static bool finish_envelope(const json_reading *in, error *err)
{
    if (in->depth > 0)
        return error_set(err, "the file is cut short; download or save it again");
    json_object *root = json_tokener_parse(in->envelope->str),
                *bounds = json_object_object_get(root, "bounds");
    if (!root)
        return refuse_syntax(in, err);
    if (bounds)
        in->draft.sink->take_bounds(
            in->draft.sink->context,
            (fixed_box){place_of(bounds, "minlat", "minlon"), place_of(bounds, "maxlat", "maxlon")});
    const char *remark = json_get_text(root, "remark"), *failure = json_get_text(root, "error");
    g_autofree char *said = g_strconcat(remark ? remark : "", failure ? " error: " : NULL, failure, NULL);
    bool ok = check_remark(said, err) &&
              (json_object_is_type(json_object_object_get(root, "elements"), json_type_array) ||
               refuse_content(err));
    json_object_put(root);
    return ok;
}

static bool parse(json_reading *in, text_stream *text, error *err)
{
    while (!in->draft.is_stopped) {
        const GString *piece = text_stream_next(text, err);
        if (!piece || piece->len == 0)
            return piece && finish_envelope(in, err);
        for (size_t i = 0; i < piece->len; i++) {
            if (!take_letter(in, piece->str[i], err))
                return false;
        }
    }
    return true;
}

bool osm_json_read(text_stream *text, const element_sink *sink, error *err)
{
    g_autoptr(GString) envelope = g_string_new(NULL);
    g_autoptr(GString) object = g_string_new(NULL);
    json_reading in = {element_draft_new(sink), envelope, object, .line = 1};
    bool ok = parse(&in, text, err);
    element_draft_clear(&in.draft);
    return ok;
}
