#include <stdio.h>

#include "gen/city/style_tables.h"
#include "server/cli/arguments.h"

int cli_style(int argc, char **argv)
{
    const cli_option options[] = {{0}};
    const cli_syntax syntax = {"style",
                               "> FILE",
                               "Prints the built-in rules for which block a tag becomes.\n"
                               "Rules in a world's " STYLE_FILE " apply after them.",
                               0,
                               0,
                               options};
    cli_arguments args;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    g_autofree char *rules = style_built_in();
    fputs(rules, stdout);
    return EXIT_DONE;
}
