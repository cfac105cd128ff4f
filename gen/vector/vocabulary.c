#include "gen/vector/vocabulary.h"

#include "core/text.h"

/* clang-format off */
#define STREET(kind) FAMILY_WAY, {NULL, "highway=" kind, "area:highway=" kind}
#define COVER(tags) FAMILY_COVER, {NULL, NULL, tags}
#define HOUSE(kind) FAMILY_BUILDING, {NULL, NULL, "building=" kind}, true
#define BARRIER(kind) FAMILY_BARRIER, {NULL, "barrier=" kind, "barrier=" kind}
#define SPOT(tags) FAMILY_POINT, {tags}
#define STREAM(kind) FAMILY_COVER, {NULL, "waterway=" kind, "natural=water, water=" kind}

/* A pattern matches from the start of a word. The first row that fits wins. */
static const known_thing things[] = {
    {"building ?parts?|bauteil", FAMILY_BUILDING, {NULL, NULL, "building:part=yes"}, false},
    {"building|bldg|foot ?print|structures\\b|houses\\b|pand(en)?\\b|gebouw|geb(ä|ae|a)ude|hausumring|b(â|a)ti(ment)?s?\\b|"
     "edifici|budyn|byg(ning|gnad)", FAMILY_BUILDING, {NULL, NULL, "building=yes"}, false},
    {"church|kerk|kirche|(é|e)glise", HOUSE("church")},
    {"school|schule", HOUSE("school")},
    {"garage", HOUSE("garage")},
    {"shed|schuur|schuppen", HOUSE("shed")},
    {"apartment|multi ?family", HOUSE("apartments")},
    {"house\\b|single ?family|detached", HOUSE("house")},
    {"residential|woon|wohn", HOUSE("residential")},
    {"office|kantoor|b(ü|ue)ro", HOUSE("office")},
    {"commercial|retail|shop|winkel", HOUSE("retail")},
    {"industr|warehouse|factory", HOUSE("industrial")},

    {"bridge|overbrugging|brug|br(ü|ue)cke|ponts?\\b|puente", FAMILY_WAY,
     {NULL, "highway=road, bridge=yes", "man_made=bridge"}, false},
    {"parking|car ?park|parkeer|parkpl", FAMILY_WAY, {NULL, NULL, "amenity=parking"}, false},
    {"tram", FAMILY_WAY, {NULL, "railway=tram", "landuse=railway"}, false},
    {"rail|spoor|gleis|eisenbahn|voie ferr", FAMILY_WAY, {NULL, "railway=rail", "landuse=railway"}, false},
    {"steps|stairs?\\b|trap\\b|treppe", STREET("steps"), false},
    {"cycle|bicycle|bike|fiets|radweg", STREET("cycleway"), false},
    {"pedestrian|plaza|voetgangers|fu(ß|ss)g(ä|ae)nger", STREET("pedestrian"), false},
    {"sidewalk|foot ?(way|path)|walkway|voetpad|gehweg|trottoir", STREET("footway"), false},
    {"paths?\\b|trails?\\b", STREET("path"), false},
    {"motorway|freeway|interstate|autosnelweg|autobahn|autoroute", STREET("motorway"), true},
    {"trunk|expressway|autoweg", STREET("trunk"), true},
    {"primary|principal|major|bundesstra", STREET("primary"), true},
    {"secondary|arterial|regionale weg|landesstra", STREET("secondary"), true},
    {"tertiary|collector|kreisstra", STREET("tertiary"), true},
    {"service|alley|driveway|inrit", STREET("service"), true},
    {"residential|local|lokale weg|woonerf|gemeindestra", STREET("residential"), true},

    {"trees?\\b|bomen|boom|b(ä|ae|a)um|arbre|(á|a)rbol|alberi", FAMILY_POINT,
     {"natural=tree", "natural=tree_row", "natural=wood"}, false},
    {"lamp|street ?light|lichtmast|laterne|leuchte", SPOT("highway=street_lamp"), false},
    {"bench", SPOT("amenity=bench"), false},
    {"hydrant", SPOT("emergency=fire_hydrant"), false},
    {"bus ?stop|haltestelle", SPOT("highway=bus_stop"), false},

    {"river|rivier|fluss|fleuve", STREAM("river"), false},
    {"canal|kanaal|kanal|gracht|waterloop", STREAM("canal"), false},
    {"ditch|sloot|graben", STREAM("ditch"), false},
    {"stream|creek|brook|beek|bach\\b|flowline", STREAM("stream"), false},
    {"wetland|marsh|swamp|moeras|sumpf", COVER("natural=wetland"), false},
    {"water(?! ?(shed|main|pipe|front))|hydro|lakes?\\b|ponds?\\b|reservoir|(ge)?w(ä|ae|a)sser|eau\\b|agua", FAMILY_COVER,
     {NULL, "waterway=stream", "natural=water"}, false},

    {"road|street|highway|cent(er|re) ?line|carriageway|weg(deel|en|vak)?\\b|stra(ß|ss)e|routes?\\b|rues?\\b|voirie|calle",
     STREET("road"), false},

    {"kademuur|quay", FAMILY_BARRIER, {NULL, "", "area:highway=footway"}, true},
    {"fence|hek\\b|zaun", BARRIER("fence"), false},
    {"hedge|haag|hecke", BARRIER("hedge"), false},
    {"walls?\\b|muur|scheiding|mauer|murs?\\b", BARRIER("wall"), false},

    {"unvegetated|onbegroeid", COVER("landuse=residential"), false},
    {"paved|pavement|impervious|(open|gesloten) verharding", COVER("area:highway=footway"), false},
    {"playground|speel|spielplatz", COVER("leisure=playground"), false},
    {"cemeter|grave|begraaf|friedhof|cimeti", COVER("landuse=cemetery"), false},
    {"parks?\\b|parcs?\\b|parques?\\b|garden|green ?space|open ?space|recreation|groen|gr(ü|ue)n(fl|anl)",
     COVER("leisure=park"), false},
    {"forest|wood|bos\\b|\\w*wald|(loof|naald)bos|for(ê|e)t|bosque", COVER("natural=wood"), false},
    {"scrub|shrub|struik|heath|heide", COVER("natural=scrub"), false},
    {"orchard|fruitteelt", COVER("landuse=orchard"), false},
    {"vineyard|weinberg", COVER("landuse=vineyard"), false},
    {"gras|lawn|meadow|pasture|wiese|vegetat|begroeid", COVER("landuse=grass"), false},
    {"farm|agricultur|crop|arable|bouwland|acker|landwirt", COVER("landuse=farmland"), false},
    {"beach|sand\\b|zand|strand\\b", COVER("natural=sand"), false},
    {"industr|manufactur", COVER("landuse=industrial"), true},
    {"commercial|retail|business|gewerbe", COVER("landuse=commercial"), true},
    {"residential|housing|erf\\b|wohn", COVER("landuse=residential"), true},
};

const known_column known_columns[] = {
    {"name", "^(name|naam|nom|nombre|nome|nam|(bldg|building|park|sign) ?name)$", FAMILY_NONE},
    {"name", "^((full|st|str|street|road|rd) ?(name|label)|full ?stree\\w*( name)?|street|straatnaam|stra(ß|ss)enname)$", FAMILY_WAY},
    {"height", "^((bldg?|building|roof|tree|measured|max|mean|avg|total|rel|boom|baum|pand) ?)?"
               "(height|heigh?t?|hgt|ht|h|hoogte|h(ö|oe|o)he|hauteur|altura|altezza)"
               "( ?(roof|ro|r|agl|max|mean))?( ?(in )?(m|ft|feet|met(er|re)s))?$", FAMILY_NONE},
    {"building:levels", "^((building|bldg|num|no|nb|nr|n)( ?of)? ?)?"
                        "(levels|floors|stor(ie|ey)s|bouwlagen|geschosse|etagen|(é|e)tages|plantas)$", FAMILY_BUILDING},
    {"roof:shape", "^roof ?(shape|type|form)$", FAMILY_BUILDING},
    {"roof:colour", "^roof ?colou?r$", FAMILY_BUILDING},
    {"building:colour", "^((building|wall|facade) ?)?colou?r$", FAMILY_BUILDING},
    {"start_date", "^(year ?(built|of construction)|yr ?built|cnstrct yr|construction year|(oorspronkelijk )?bouwjaar|baujahr)$",
     FAMILY_BUILDING},
    {"addr:housenumber", "^(house ?(number|num|no)|huisnummer|hausnummer)$", FAMILY_BUILDING},
    {"addr:street", "^(street( ?name)?|straat(naam)?|stra(ß|ss)e)$", FAMILY_BUILDING},
    {"width", "^((st|street|road) ?)?(width|breedte|breite|largeur)( ?(m|ft|feet))?$", FAMILY_WAY},
    {"lanes", "^((num|no|number)( ?of)? ?)?(travel )?lanes$", FAMILY_WAY},
    {"surface", "^surface$", FAMILY_WAY},
    {"bridge", "^(is )?bridge$", FAMILY_WAY},
    {"tunnel", "^(is )?tunnel$", FAMILY_WAY},
    {"species", "^(species|spc latin|(latin|scientific|botanical) ?name|soortnaam|art bot)$", FAMILY_POINT},
    {"genus", "^(genus|gattung|genre)$", FAMILY_POINT},
    {"diameter_crown", "^(crown ?(diameter|width|spread)|kronedurch\\w*)( ?(m|ft|feet))?$", FAMILY_POINT},
    {0},
};
/* clang-format on */

char *name_in_words(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_auto(GStrv) words =
        g_regex_split_simple("[\\W_]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\pL)(?=\\d)", valid, 0, 0);
    g_autofree char *joined = g_strjoinv(" ", words);
    return g_strstrip(g_utf8_strdown(joined, -1));
}

static const known_thing *find_thing(const char *text, feature_shape shape, family kin, bool is_value)
{
    g_autofree char *words = name_in_words(text);
    for (const known_thing *thing = things; thing < things + G_N_ELEMENTS(things); thing++) {
        /* Where anything may be meant, "residential" is a use of land and not a house or a street. */
        bool is_likely =
            kin ? thing->kin == kin
                : !thing->is_value_only || (is_value && (thing->kin == FAMILY_COVER || shape == SHAPE_LINE));
        if (!thing->tags[shape] || !is_likely)
            continue;
        g_autofree char *pattern = g_strdup_printf("(^| )(%s)", thing->pattern);
        if (text_matches(pattern, words))
            return thing;
    }
    return NULL;
}

const known_thing *thing_in_name(const char *text, feature_shape shape)
{
    return find_thing(text, shape, FAMILY_NONE, false);
}

const known_thing *thing_in_value(const char *text, feature_shape shape, family kin)
{
    return find_thing(text, shape, kin, true);
}

bool names_kinds(const char *column)
{
    return text_matches(
               "class|type?|kind|categor|use|cover|functi|funktion|nutz|voorkomen|nature|desc|layer|^art$",
               column) &&
           !text_matches("roof|house", column);
}
