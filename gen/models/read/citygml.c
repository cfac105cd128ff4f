#include "gen/models/read/citygml.h"

#include "gen/models/model_limits.h"

typedef enum {
    PASS_LOOKS,    /* keeps the appearances that lie outside features */
    PASS_FEATURES, /* delivers the features, but for those that link to geometry not yet known */
    PASS_LINKED,   /* keeps that geometry */
    PASS_WAITING,  /* delivers those features */
} pass_kind;

typedef struct {
    citygml_file city;
    const source_file *file;
    byte_stream *stream;
    pass_kind pass;
    gml_arena library_memory;
    GHashTable *wanted; /* ids */
    GArray *waiting;    /* features' numbers, rising */
    size_t number;      /* of the next feature */
    guint next_waiting;
    char *crs, *anchor_crs;
    bool has_anchor;
    vec3 anchor;
} citygml_reader;

/* Searching the bytes takes a small part of the time that parsing them would. */
static bool mentions_shared_looks(const source_file *file, bool *found, error *err)
{
    enum { CHUNK_BYTES = 256 << 10 };
    static const char word[] = "appearanceMember";
    g_autoptr(byte_stream) stream = stream_open(file, err);
    g_autofree char *chunk = g_malloc0(sizeof word + CHUNK_BYTES);
    ptrdiff_t size = -1;
    while (stream && !*found && (size = stream_read(stream, chunk + sizeof word, CHUNK_BYTES, err)) > 0) {
        *found = memmem(chunk, sizeof word + (size_t)size, word, strlen(word)) != NULL;
        memmove(chunk, chunk + size, sizeof word);
    }
    return size >= 0;
}

static bool is_look(const char *name)
{
    return strcmp(name, "X3DMaterial") == 0 || g_str_has_suffix(name, "Texture");
}

static gml_choice choose_feature(citygml_reader *in, const char *name)
{
    object_kind kind;
    city_class class = city_classify(name, &kind);
    if (in->pass == PASS_LOOKS || class == CITY_INDOORS)
        return GML_PASS;
    if (class == CITY_OTHER) {
        if (in->pass == PASS_FEATURES)
            city_leave_out(in->file->session, name);
        return GML_PASS;
    }
    size_t number = in->number++;
    if (in->pass != PASS_WAITING)
        return GML_TAKE;
    bool waits =
        in->next_waiting < in->waiting->len && g_array_index(in->waiting, size_t, in->next_waiting) == number;
    in->next_waiting += waits;
    return waits ? GML_TAKE : GML_PASS;
}

static gml_choice choose(void *context, const char *name, const char *parent)
{
    static const char *const members[] = {"cityObjectMember", "featureMember", "featureMembers",
                                          "member",           "groupMember",   NULL};
    static const char *const holders[] = {
        "Appearance", "CityObjectGroup", "CityModel", "FeatureCollection", "Role", NULL};
    citygml_reader *in = context;
    if (is_look(name))
        return in->pass == PASS_LOOKS || (in->pass == PASS_FEATURES && !in->city.looks.is_complete)
                   ? GML_TAKE
                   : GML_PASS;
    if (strcmp(name, "Envelope") == 0 || strcmp(name, "anchorDefinition") == 0 ||
        strcmp(name, "anchorPoint") == 0)
        return GML_TAKE;
    if (g_strv_contains(members, parent) && !g_strv_contains(holders, name))
        return choose_feature(in, name);
    return GML_ENTER;
}

/* Puts templates and wanted geometry into the library. Sets `kept` if there is any. */
static bool keep_shared(citygml_reader *in, const gml_node *node, bool is_template, bool *kept, error *err)
{
    bool is_wanted =
        node->id && (is_template || (in->pass == PASS_LINKED && g_hash_table_contains(in->wanted, node->id)));
    if (is_wanted && !g_hash_table_contains(in->city.library, node->id)) {
        /* Where every instance brings its own template, none is linked to; those that are get a later pass.
         */
        if (in->pass == PASS_FEATURES && in->library_memory.used > (size_t)LIMIT_SHARED_MB << 18)
            return true;
        gml_index(gml_copy(node, &in->library_memory), in->city.library);
        *kept = true;
        return in->library_memory.used <= (size_t)LIMIT_SHARED_MB << 20 ||
               error_set(err, "its features share more than %d MB of geometry; split the file",
                         LIMIT_SHARED_MB);
    }
    GML_EACH (child, node) {
        bool holds_template = *node->name == 'r' && g_str_has_prefix(node->name, "relativeG");
        if (child->child && !keep_shared(in, child, holds_template, kept, err))
            return false;
    }
    return true;
}

static bool put_off(citygml_reader *in, const GPtrArray *links, error *err)
{
    size_t number = in->number - 1;
    g_array_append_val(in->waiting, number);
    for (guint i = 0; i < links->len; i++)
        g_hash_table_add(in->wanted, g_strdup(links->pdata[i]));
    return g_hash_table_size(in->wanted) <= LIMIT_SHARED_LINKS ||
           error_set(err, "more than %d links lead from one feature to another; split the file",
                     LIMIT_SHARED_LINKS);
}

static bool deliver(citygml_reader *in, gml_node *feature, error *err)
{
    reading *session = in->file->session;
    object_kind kind;
    city_classify(feature->name, &kind);
    g_auto(city_object) object = city_object_new(kind, feature->id);
    g_autoptr(GPtrArray) dangling = g_ptr_array_new();
    feature_notes notes = {.dangling = dangling};
    if (!citygml_feature_read(&in->city, feature, &object, &notes, err))
        return reading_skip(session, object.facts.id, err);
    if (dangling->len > 0 && in->pass == PASS_FEATURES)
        return put_off(in, dangling, err);
    if (dangling->len > 0 && object.polygons->polygons->len == 0) {
        error_set(err, "it links to %.200s, which the file does not hold", (char *)dangling->pdata[0]);
        return reading_skip(session, object.facts.id, err);
    }
    if (dangling->len > 0)
        reading_warn(session, "%s lacks %.200s, which the file does not hold",
                     object.facts.id ? object.facts.id : feature->name, (char *)dangling->pdata[0]);
    stated_crs stated = {
        .name = notes.crs ? notes.crs : in->crs, .anchor = in->anchor, .anchor_name = in->anchor_crs};
    stated.has_anchor = in->has_anchor && stated.name && *stated.name == '#';
    return city_deliver(in->file, &object, stated, err);
}

static bool take(void *context, gml_node *tree, error *err)
{
    citygml_reader *in = context;
    citygml_looks *looks = &in->city.looks;
    if (is_look(tree->name))
        return looks_keep(looks, looks->of_file, tree, err);
    if (gml_is(tree, "Envelope")) {
        /* Its corners are often those of a whole district, or not numbers at all. */
        in->crs = in->crs ? in->crs : g_strdup(tree->crs);
        in->city.dimension = tree->dimension;
        return true;
    }
    if (g_str_has_prefix(tree->name, "anchor")) {
        double at[3] = {0};
        in->has_anchor = gml_fixed_numbers(tree, at, 3);
        in->anchor = (vec3){at[0], at[1], at[2]};
        in->anchor_crs = in->anchor_crs ? in->anchor_crs : g_strdup(tree->label);
        return true;
    }
    bool is_shared = false;
    pile_empty(looks->of_feature);
    if (!keep_shared(in, tree, false, &is_shared, err) ||
        !looks_keep(looks, is_shared ? looks->of_file : looks->of_feature, tree, err))
        return false;
    if (in->pass == PASS_FEATURES)
        reading_reach(in->file, stream_share(in->stream));
    return in->pass == PASS_LINKED || deliver(in, tree, err);
}

static bool read_pass(citygml_reader *in, pass_kind pass, error *err)
{
    g_autoptr(byte_stream) stream = stream_open(in->file, err);
    in->stream = stream;
    in->pass = pass;
    in->number = 0;
    return stream && gml_stream_read(stream, (gml_handler){choose, take, in}, err);
}

bool citygml_read(const source_file *file, error *err)
{
    const char *scratch = file->session->options->scratch;
    g_autoptr(GHashTable) library = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(size_t));
    citygml_reader in = {
        .city = {.looks = {.file = file, .of_file = pile_new(scratch), .of_feature = pile_new(scratch)},
                 .library = library},
        .file = file,
        .wanted = wanted,
        .waiting = waiting};
    citygml_looks *looks = &in.city.looks;
    bool ok = mentions_shared_looks(file, &looks->is_complete, err) &&
              (!looks->is_complete || read_pass(&in, PASS_LOOKS, err)) &&
              read_pass(&in, PASS_FEATURES, err) &&
              (waiting->len == 0 || (read_pass(&in, PASS_LINKED, err) && read_pass(&in, PASS_WAITING, err)));
    pile_free(looks->of_file);
    pile_free(looks->of_feature);
    buffer_free(&looks->record);
    gml_arena_clear(&in.library_memory);
    g_free(in.crs);
    g_free(in.anchor_crs);
    return ok;
}
