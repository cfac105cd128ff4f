/* What `import` refuses. docs/limits.md states the same figures. */
#pragma once

enum {
    LIMIT_FILE_MB = 512,   /* one file, or one entry of an archive once unpacked */
    LIMIT_TOTAL_MB = 2048, /* all that one import reads */
    LIMIT_PACKING_RATIO = 200,
    LIMIT_PACKING_FREE_MB = 32, /* this much may be packed at any ratio */
    LIMIT_FILES_LISTED = 200000,
    LIMIT_FOLDER_FILES = 1000000,
    LIMIT_LINK_DEPTH = 8,
    LIMIT_LINKS = 100000,
    LIMIT_NESTING = 200, /* of XML elements, and of scene nodes */
    LIMIT_XML_ELEMENTS = 5000000,
    LIMIT_POLYGON_CORNERS = 20000,
    LIMIT_TEXTURE_SIDE = 16384,
    LIMIT_FILE_MEGAPIXELS = 4000,
    LIMIT_OBJECT_MB = 256, /* one object of a city model, once parsed */
    LIMIT_TEXT_MB = 16,    /* one JSON string */
    LIMIT_SHARED_MB = 128, /* CityGML geometry that other features link to */
    LIMIT_SHARED_LINKS = 1000000,
    LIMIT_CRS_CHANGES = 1000,
    LIMIT_MESH_MEMORY_MB = 2048, /* for reading one OBJ or glTF file */
    LIMIT_MESH_SECONDS = 10,     /* likewise, and one more for each MB */
    LIMIT_NOTES = 1000,          /* warnings, and names of skipped models, for one file */
    LIMIT_MODELS = 100000,
    LIMIT_MODEL_TRIANGLES = 5000000,
    LIMIT_FILE_TRIANGLES = 20000000,
    LIMIT_MODEL_REACH = 16000, /* blocks from the model's origin, along any axis */
    LIMIT_MODEL_VOXELS = 8000000,
    LIMIT_MODEL_SURFACE = 40000000, /* square blocks, overlapping surfaces counted each time */
    LIMIT_FILE_SURFACE = 200000000,
    LIMIT_SURFACE_PER_OBJECT = 100000, /* that a city model may add to the above */
};
