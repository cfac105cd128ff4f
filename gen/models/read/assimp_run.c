#include "gen/models/read/assimp_run.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gen/models/model_limits.h"

/* Nothing that runs in the child may take a lock of GLib's, which another thread may have held at the fork.
 */

typedef struct {
    const assimp_file *files;
    size_t count;
} file_set;

typedef struct {
    struct aiFile calls;
    const char *bytes;
    size_t size, at;
} open_file;

static size_t read_items(struct aiFile *file, char *out, size_t item_size, size_t count)
{
    open_file *self = (open_file *)file;
    count = item_size ? MIN(count, (self->size - self->at) / item_size) : 0;
    memcpy(out, self->bytes + self->at, count * item_size);
    self->at += count * item_size;
    return count;
}

static size_t tell(struct aiFile *file)
{
    return ((open_file *)file)->at;
}

static size_t measure(struct aiFile *file)
{
    return ((open_file *)file)->size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    open_file *self = (open_file *)file;
    size_t at = offset + (origin == aiOrigin_CUR ? self->at : origin == aiOrigin_END ? self->size : 0);
    self->at = MIN(at, self->size);
    return at <= self->size ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static const char *base_name(const char *path)
{
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    return path;
}

static struct aiFile *open_named(struct aiFileIO *system, const char *name, const char *mode G_GNUC_UNUSED)
{
    const file_set *set = (const file_set *)system->UserData;
    const assimp_file *found = NULL;
    for (const assimp_file *file = set->files; file < set->files + set->count; file++) {
        if (strcmp(file->name, name) == 0 || (!found && strcmp(base_name(file->name), base_name(name)) == 0))
            found = file;
    }
    open_file *self = found ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return NULL;
    self->calls =
        (struct aiFile){.ReadProc = read_items, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek};
    self->bytes = g_bytes_get_data(found->bytes, &self->size);
    return &self->calls;
}

static void close_file(struct aiFileIO *system G_GNUC_UNUSED, struct aiFile *file)
{
    free(file);
}

/* Replaces the records with the reason. */
static _Noreturn void give_up(FILE *out, const char *reason)
{
    rewind(out);
    fwrite(reason, 1, strlen(reason) + 1, out);
    fflush(out);
    _exit(EXIT_FAILURE);
}

static double number_of(const struct aiMaterial *look, const char *key, double otherwise)
{
    float value;
    return aiGetMaterialFloatArray(look, key, 0, 0, &value, NULL) == aiReturn_SUCCESS ? value : otherwise;
}

static bool text_is(const struct aiMaterial *look, const char *key, const char *wanted)
{
    struct aiString text;
    return aiGetMaterialString(look, key, 0, 0, &text) == aiReturn_SUCCESS && strcmp(text.data, wanted) == 0;
}

static void write_material(const struct aiScene *scene, const struct aiMaterial *look, FILE *out)
{
    assimp_material record = {.colour = {NAN, NAN, NAN}};
    struct aiColor4D colour;
    if (!text_is(look, "?mat.name", AI_DEFAULT_MATERIAL_NAME) &&
        aiGetMaterialColor(look, AI_MATKEY_COLOR_DIFFUSE, &colour) == aiReturn_SUCCESS)
        memcpy(record.colour, (double[]){colour.r, colour.g, colour.b}, sizeof record.colour);
    record.opacity = text_is(look, "$mat.gltf.alphaMode", "OPAQUE") ? 1 : number_of(look, "$mat.opacity", 1);
    record.opacity *= 1 - 0.8 * number_of(look, "$mat.transmission.factor", 0);

    struct aiString link = {0};
    aiGetMaterialString(look, AI_MATKEY_TEXTURE(aiTextureType_DIFFUSE, 0), &link);
    unsigned long number = link.data[0] == '*' ? strtoul(link.data + 1, NULL, 10) : scene->mNumTextures;
    const struct aiTexture *within = number < scene->mNumTextures ? scene->mTextures[number] : NULL;
    record.link_size = link.length;
    record.image_size = within && within->mHeight == 0 ? within->mWidth : 0;
    fwrite(&record, sizeof record, 1, out);
    fwrite(link.data, 1, record.link_size, out);
    if (record.image_size > 0)
        fwrite(within->pcData, 1, record.image_size, out);
}

/* Takes u and v as assimp gives them. It restates glTF's texture transform for a turn about the image's
 * middle, which is undone here. */
static transform texture_transform(const struct aiMaterial *look)
{
    struct aiUVTransform stated;
    unsigned count = sizeof stated / sizeof(float);
    if (aiGetMaterialFloatArray(look, AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), (float *)&stated,
                                &count) != aiReturn_SUCCESS)
        return transform_identity();
    double c = cos(-(double)stated.mRotation), s = sin(-(double)stated.mRotation);
    double across = stated.mScaling.x, down = stated.mScaling.y;
    double right = stated.mTranslation.x - across / 2 * (1 + s - c),
           lower = down / 2 * (s + c - 1) + 1 - down - stated.mTranslation.y;
    const transform flip = {{{1, 0, 0, 0}, {0, -1, 0, 1}}},
                    of_gltf = {{{c * across, s * down, 0, right}, {-s * across, c * down, 0, lower}}};
    return transform_chain(flip, transform_chain(of_gltf, flip));
}

static void write_faces(const struct aiScene *scene, const struct aiMesh *part, transform placed, FILE *out)
{
    const struct aiMaterial *look = scene->mMaterials[part->mMaterialIndex];
    int channel = 0;
    aiGetMaterialIntegerArray(look, AI_MATKEY_UVWSRC(aiTextureType_DIFFUSE, 0), &channel, NULL);
    const struct aiVector3D *uvs =
        part->mTextureCoords[CLAMP(channel, 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1)];
    transform to_uv = texture_transform(look);
    for (const struct aiFace *facet = part->mFaces; facet < part->mFaces + part->mNumFaces; facet++) {
        if (facet->mNumIndices < 3)
            continue;
        assimp_face record = {part->mMaterialIndex, facet->mNumIndices, {0}};
        for (unsigned i = 0; i < record.corners; i++) {
            struct aiColor4D tint =
                part->mColors[0] ? part->mColors[0][facet->mIndices[i]] : (struct aiColor4D){1, 1, 1, 1};
            record.tint[0] += tint.r / (float)record.corners;
            record.tint[1] += tint.g / (float)record.corners;
            record.tint[2] += tint.b / (float)record.corners;
        }
        fwrite(&record, sizeof record, 1, out);
        for (unsigned i = 0; i < record.corners; i++) {
            struct aiVector3D at = part->mVertices[facet->mIndices[i]];
            vec3 uv =
                uvs ? transform_point(&to_uv, (vec3){uvs[facet->mIndices[i]].x, uvs[facet->mIndices[i]].y, 0})
                    : (vec3){NAN, NAN, 0};
            vertex corner = {transform_point(&placed, (vec3){at.x, at.y, at.z}), (float)uv.x, (float)uv.y};
            fwrite(&corner, sizeof corner, 1, out);
        }
    }
}

typedef struct {
    const struct aiScene *scene;
    size_t faces;
    FILE *out;
} scene_writer;

static void write_node(scene_writer *writer, const struct aiNode *node, transform outer, int depth)
{
    const struct aiMatrix4x4 m = node->mTransformation;
    transform placed = transform_chain(
        outer, (transform){{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}});
    char reason[64];
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        writer->faces += writer->scene->mMeshes[node->mMeshes[i]]->mNumFaces;
    if (depth > LIMIT_NESTING || writer->faces > LIMIT_MODEL_TRIANGLES) {
        snprintf(reason, sizeof reason,
                 depth > LIMIT_NESTING ? "its nodes nest more than %d deep" : "it has more than %d faces",
                 depth > LIMIT_NESTING ? LIMIT_NESTING : LIMIT_MODEL_TRIANGLES);
        give_up(writer->out, reason);
    }
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        write_faces(writer->scene, writer->scene->mMeshes[node->mMeshes[i]], placed, writer->out);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        write_node(writer, node->mChildren[i], placed, depth + 1);
}

static _Noreturn void run_child(file_set set, rlim_t memory, rlim_t seconds, FILE *out)
{
    setrlimit(RLIMIT_AS, &(struct rlimit){memory, memory});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Among the others are the world's lock and the players' connections. */
    close_range(0, (unsigned)fileno(out) - 1, 0);
    close_range((unsigned)fileno(out) + 1, ~0U, 0);
    struct aiFileIO system = {open_named, close_file, (char *)&set};
    const struct aiScene *scene = aiImportFileEx(set.files[0].name, 0, &system);
    if (!scene || !scene->mRootNode)
        give_up(out, aiGetErrorString());
    fwrite(&(assimp_counts){scene->mNumMaterials}, sizeof(assimp_counts), 1, out);
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        write_material(scene, scene->mMaterials[i], out);
    write_node(&(scene_writer){scene, 0, out}, scene->mRootNode, transform_identity(), 0);
    if (fflush(out) != 0 || ferror(out))
        abort();
    _exit(EXIT_SUCCESS);
}

static rlim_t address_space_in_use(void)
{
    g_autofree char *figures = NULL;
    g_file_get_contents("/proc/self/statm", &figures, NULL, NULL);
    return figures ? g_ascii_strtoull(figures, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) : 0;
}

FILE *assimp_run(const assimp_file *files, size_t count, error *err)
{
    rlim_t seconds = LIMIT_MESH_SECONDS,
           memory = address_space_in_use() + ((rlim_t)LIMIT_MESH_MEMORY_MB << 20);
    for (size_t i = 0; i < count; i++)
        seconds += g_bytes_get_size(files[i].bytes) >> 20;
    FILE *records = fdopen(memfd_create("model", MFD_CLOEXEC), "w+");
    pid_t child = records ? fork() : -1;
    if (child == 0)
        run_child((file_set){files, count}, memory, seconds, records);
    int status = 0;
    if (child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child)
        rewind(records);
    else
        child = -1;
    if (child > 0 && status == 0)
        return records;
    char reason[512] = "";
    if (child < 0)
        error_set(err, "cannot start the reader: %s", g_strerror(errno));
    else if (WIFEXITED(status) && fgets(reason, sizeof reason, records) && g_ascii_isprint(*reason))
        error_set(err, "it cannot be read: %s", g_strchomp(reason));
    else
        error_set(err, "it is damaged, or needs more than %d MB or %d s to be read", LIMIT_MESH_MEMORY_MB,
                  (int)seconds);
    if (records)
        fclose(records);
    return NULL;
}
