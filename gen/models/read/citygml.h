/* CityGML 1, 2 and 3. The file is read again for appearances that lie outside its features, and for features
 * that link to geometry in others. */
#pragma once
#include "gen/models/read/city.h"
#include "gen/models/read/citygml_looks.h"

bool citygml_read(const source_file *file, error *err);

/* The rest is for citygml_feature.c. */

typedef struct {
    citygml_looks looks;
    GHashTable *library; /* ids to the geometry of other features */
    uint32_t visit;
    uint8_t dimension; /* of the file's envelope */
} citygml_file;

typedef struct {
    const char *crs;     /* within the tree; may be NULL */
    GPtrArray *dangling; /* receives the links that lead nowhere, valid as long as the tree */
} feature_notes;

/* Fills the object from the feature's tree. */
bool citygml_feature_read(citygml_file *city, gml_node *feature, city_object *object, feature_notes *notes,
                          error *err);
/* Adds the tree's ids that the table lacks. */
void gml_index(gml_node *tree, GHashTable *ids);
