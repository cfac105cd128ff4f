/* A subcommand's arguments, read with getopt_long from a table that also gives its --help.
 *
 *     int port = 25565;
 *     const cli_option options[] = {
 *         {"port", "N", "the port to listen on", cli_int, .target = &port, .max = 65535},
 *         {0},
 *     };
 *     const cli_syntax syntax = {"serve", "DIR [OPTION]...", "Runs the server.", 1, 1, options};
 *     cli_arguments args;
 *     if (!cli_parse(&syntax, argc, argv, &args))
 *         return args.status;
 */
#pragma once
#include "core/error.h"
#include "server/cli/cli.h"

typedef struct cli_option cli_option;

/* Called for each use of the option, in the order typed. `text` is NULL for an option without a value. */
typedef bool cli_reader(const cli_option *option, const char *text, error *err);

struct cli_option {
    const char *name;  /* without the dashes */
    const char *value; /* its name in the help, such as "FILE"; NULL when the option takes none */
    const char *help;
    cli_reader *read;
    void *target;
    double min, max;            /* for numbers */
    const char *const *choices; /* ends with NULL */
    int tag;                    /* for a reader that serves several rows */
    bool *given;                /* if not NULL, set when the option is used */
    char letter;                /* the short form, if any */
};

/* The usual readers, by the type of their target. */
cli_reader cli_flag;   /* bool */
cli_reader cli_text;   /* const char *, which points into argv */
cli_reader cli_int;    /* int */
cli_reader cli_number; /* double */
cli_reader cli_metres; /* double; "2km" is 2000 */
cli_reader cli_choice; /* int, or an enum: the index in `choices` */
cli_reader cli_place;  /* lat_lon */

#define CLI_JSON_OPTION(flag)                                                           \
    {                                                                                   \
        "json", NULL, "print the result as one JSON object", cli_flag, .target = (flag) \
    }

enum { MOST_THREADS = 256 };

#define CLI_THREADS_OPTION(count)                                                                            \
    {                                                                                                        \
        "threads", "N", "how many to work with (the setting threads)", cli_int, .target = (count), .min = 1, \
                                                                                .max = MOST_THREADS          \
    }

typedef struct {
    const char *name;
    const char *usage;       /* what follows the name; a line for each form */
    const char *description; /* may have several lines */
    int min_operands, max_operands;
    const cli_option *options; /* ends with {0} */
} cli_syntax;

typedef struct {
    char **operands; /* what is not an option, such as DIR or -33.86,151.21; in argv, which is reordered */
    int count;
    int status; /* to exit with when parsing returns false */
} cli_arguments;

/* False once it has printed the help or a usage error. */
bool cli_parse(const cli_syntax *syntax, int argc, char **argv, cli_arguments *out);

/* Prints the message and the usage. Returns EXIT_USAGE. */
int cli_usage_error(const cli_syntax *syntax, const char *format, ...) G_GNUC_PRINTF(2, 3);
