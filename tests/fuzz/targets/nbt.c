/* Every tag that is accepted is read in every way, and a copy that we write of it reads back the same. */
#include "nbt/nbt.h"

#include "fuzz/fuzz.h"

enum { TEXT_SIZE = 200 };

static void copy_tag(nbt_tag tag, const char *name, buffer *out);

static void copy_members(nbt_tag container, buffer *out)
{
    nbt_walk walk = nbt_walk_of(container);
    for (nbt_tag member; nbt_next(&walk, &member);) {
        g_assert(member.payload >= container.payload &&
                 member.payload + member.size <= container.payload + container.size);
        char name[TEXT_SIZE];
        copy_tag(member, container.type == NBT_COMPOUND ? nbt_text(walk.name, name, sizeof name) : NULL, out);
    }
    g_assert(walk.in.left == 0);
}

static void copy_array(nbt_tag tag, const char *name, buffer *out)
{
    size_t width = tag.type == NBT_BYTE_ARRAY ? 1 : tag.type == NBT_INT_ARRAY ? 4 : 8;
    int count = (int)((tag.size - sizeof(int32_t)) / width);
    g_assert(nbt_array(tag, tag.type, count) && !nbt_array(tag, tag.type, count + 1));
    nbt_begin_array(out, name, tag.type, count);
    buffer_put(out, nbt_array(tag, tag.type, count), (size_t)count * width);
}

static void copy_tag(nbt_tag tag, const char *name, buffer *out)
{
    char text[TEXT_SIZE], short_text[5];
    g_assert(g_utf8_validate(nbt_text(tag, text, sizeof text), -1, NULL));
    g_assert(g_str_has_prefix(text, nbt_text(tag, short_text, sizeof short_text)));
    int64_t whole = nbt_integer(tag);
    double real = nbt_real(tag);
    nbt_walk walk = nbt_walk_of(tag);
    g_assert(nbt_get(tag, "key").type == NBT_END || tag.type == NBT_COMPOUND);
    if (tag.type <= NBT_LONG) {
        nbt_put_long(out, name, whole);
    } else if (tag.type <= NBT_DOUBLE) {
        nbt_put_double(out, name, real);
    } else if (tag.type == NBT_STRING) {
        nbt_put_string(out, name, text);
    } else if (tag.type == NBT_LIST) {
        nbt_type type = walk.element_type;
        type = walk.left == 0       ? NBT_END
               : type <= NBT_LONG   ? NBT_LONG
               : type <= NBT_DOUBLE ? NBT_DOUBLE
                                    : type;
        nbt_begin_list(out, name, type, walk.left);
        copy_members(tag, out);
    } else if (tag.type == NBT_COMPOUND) {
        nbt_begin_compound(out, name);
        copy_members(tag, out);
        nbt_end_compound(out);
    } else {
        copy_array(tag, name, out);
    }
}

static void check_root(nbt_tag root, const reader *in)
{
    g_assert(!in->failed || root.type == NBT_END);
    if (root.type == NBT_END)
        return;
    buffer first = {0}, second = {0};
    copy_tag(root, "", &first);
    reader again = {.at = first.data, .left = first.size};
    root = nbt_read_file_root(&again);
    g_assert(!again.failed && again.left == 0);
    copy_tag(root, "", &second);
    g_assert_cmpmem(first.data, (int)first.size, second.data, (int)second.size);
    buffer_free(&first);
    buffer_free(&second);
}

static void try_nbt(const uint8_t *bytes, size_t size)
{
    reader file = {.at = bytes, .left = size}, network = file;
    check_root(nbt_read_file_root(&file), &file);
    check_root(nbt_read_network_root(&network), &network);
}

static void sow_nbt(void)
{
    buffer seed = {0};
    nbt_begin_compound(&seed, "");
    nbt_put_byte(&seed, "key", -1);
    nbt_put_int(&seed, "i", 7);
    nbt_put_float(&seed, "f", 0.5F);
    nbt_put_string(&seed, "é", "a€🌍");
    nbt_begin_array(&seed, "a", NBT_INT_ARRAY, 1);
    buffer_put_u32(&seed, 9);
    nbt_begin_list(&seed, "l", NBT_COMPOUND, 1);
    nbt_put_double(&seed, "d", 2);
    nbt_end_compound(&seed);
    nbt_end_compound(&seed);
    seed_add(&seed);

    nbt_network_root(&seed, NBT_LIST);
    for (int depth = 0; depth <= NBT_MAX_DEPTH; depth++)
        nbt_begin_list(&seed, NULL, NBT_LIST, depth < NBT_MAX_DEPTH);
    seed_add(&seed);
}

const fuzz_target nbt_target = {"nbt", try_nbt, .sow = sow_nbt};
