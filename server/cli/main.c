#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "config/values.h"
#include "core/log.h"
#include "server/cli/cli.h"

typedef struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} subcommand;

static const subcommand subcommands[] = {
    {"init", cli_init, "make a new world from a place's name or your own files, or the demo town"},
    {"serve", cli_serve, "run the server"},
    {"import", cli_import, "place 3D models, or add vector layers"},
    {"models", cli_models, "list, move, turn, raise, hide and remove imported models"},
    {"design", cli_design, "reshape the ground; export and stamp heightmaps"},
    {"fetch", cli_fetch, "download an area's open data ahead of need"},
    {"prewarm", cli_prewarm, "make and save an area ahead of need"},
    {"export", cli_export, "write an area as a separate save"},
    {"backup", cli_backup, "copy a world, also while it is served"},
    {"check", cli_check, "verify a world"},
    {"probe", cli_probe, "say what stands at a place"},
    {"doctor", cli_doctor, "check each source and service"},
    {"render", cli_render, "draw an area as a picture"},
    {"trees", cli_trees, "write an area's trees as GeoJSON"},
    {"style", cli_style, "print the rules for which block a tag becomes"},
    {0},
};

static void print_help(FILE *out)
{
    fputs("Usage: terrablock COMMAND DIR [ARGUMENT]...\n\n"
          "A Minecraft server that turns the real world into blocks. DIR is a world's folder.\n\n"
          "Commands:\n",
          out);
    for (const subcommand *command = subcommands; command->name; command++)
        fprintf(out, "  %-9s %s\n", command->name, command->summary);
    fputs("\nTo try it:  terrablock init demo --demo && terrablock serve demo --bind 127.0.0.1 --no-auth\n"
          "For a command's options:  terrablock COMMAND --help\n",
          out);
}

static int run_subcommand(int argc, char **argv)
{
    const char *names[G_N_ELEMENTS(subcommands)] = {0};
    for (size_t i = 0; subcommands[i].name; i++) {
        if (strcmp(argv[0], subcommands[i].name) == 0)
            return subcommands[i].run(argc, argv);
        names[i] = subcommands[i].name;
    }
    const char *meant = choice_resembling(argv[0], names);
    if (meant)
        log_error("unknown command \"%s\"; did you mean %s?", argv[0], meant);
    else
        log_error("unknown command \"%s\"; terrablock --help lists them", argv[0]);
    return EXIT_USAGE;
}

static int run(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("terrablock " TERRABLOCK_VERSION);
        return EXIT_DONE;
    }
    if (!g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1]))
        return run_subcommand(argc - 1, argv + 1);
    if (argc > 2)
        return run_subcommand(2, (char *[]){argv[2], "--help", NULL});
    print_help(stdout);
    return EXIT_DONE;
}

/* Otherwise the next file opened would be taken for the console, or be written over by the log. */
static void open_closed_streams(void)
{
    int file = 0;
    do {
        file = open("/dev/null", O_RDWR);
    } while (file >= 0 && file <= STDERR_FILENO);
    close(file);
}

/* Planning a tile takes and frees many megabytes. Handed back to the system each time, they cost a tenth
 * more in page faults. */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

int main(int argc, char **argv)
{
    keep_freed_memory();
    open_closed_streams();
    /* A peer that hangs up is an error of one write, and no reason to die. */
    signal(SIGPIPE, SIG_IGN);
    int status = run(argc, argv);
    if (fflush(stdout) != 0 && errno != EPIPE) {
        log_error("cannot write to standard output: %s", g_strerror(errno));
        return EXIT_FAILED;
    }
    return status;
}
