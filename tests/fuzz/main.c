/* `fuzz TARGET CORPUS [libFuzzer's arguments]`, which ./run calls. Without arguments, lists the targets. */
#include <stdio.h>

#include "core/files.h"
#include "core/log.h"
#include "fuzz/fuzz.h"
#include "fuzz/text_changes.h"

int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*try)(const uint8_t *bytes, size_t size));
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

static const fuzz_target *const targets[] = {
    &packets_target,  &nbt_target, &regions_target, &kml_target,         &collada_target, &citygml_target,
    &cityjson_target, &las_target, &tags_target,    &coordinates_target, &nmea_target,    &map_target,
};

static const fuzz_target *chosen;
static const char *corpus;

void seed_add(buffer *seed)
{
    static int count;
    g_autofree char *path = g_strdup_printf("%s/seed-%d", corpus, ++count);
    error err;
    if (!file_replace_cached(path, seed->data, seed->size, &err))
        g_error("%s", err.message);
    buffer_free(seed);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    size_t changed = chosen->is_text && seed % 4 != 0 ? text_change(bytes, size, most, seed) : 0;
    return changed > 0 ? changed : LLVMFuzzerMutate(bytes, size, most);
}

static int try_input(const uint8_t *bytes, size_t size)
{
#ifndef __clang__
    /* libFuzzer keeps only inputs that reach something new, of which GCC's objects tell it nothing. So the
     * first inputs, which are the seeds, each claim to. */
    static uint8_t firsts[128] __attribute__((section("__libfuzzer_extra_counters"), used, aligned(64)));
    static size_t tried;
    if (tried < sizeof firsts)
        firsts[tried++] = 1;
#endif
    chosen->try(bytes, size);
    return 0;
}

static void drop_line(const char *line G_GNUC_UNUSED, void *context G_GNUC_UNUSED)
{
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        if (argc == 1)
            puts(targets[i]->name);
        else if (g_str_equal(argv[1], targets[i]->name))
            chosen = targets[i];
    }
    if (argc == 1)
        return 0;
    if (!chosen || argc < 3) {
        fputs("Usage: fuzz TARGET CORPUS|FILE [libFuzzer's arguments]\n", stderr);
        return 2;
    }
    log_redirect(drop_line, NULL);
    if (chosen->prepare)
        chosen->prepare();
    corpus = argv[2];
    if (chosen->sow && g_file_test(corpus, G_FILE_TEST_IS_DIR))
        chosen->sow();
    argv[1] = argv[0];
    return LLVMFuzzerRunDriver(&(int){argc - 1}, &(char **){argv + 1}, try_input);
}
