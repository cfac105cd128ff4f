#!/usr/bin/env bash
# Writes the man page from the program's own help, so that the two cannot differ. Usage: manual.sh PROGRAM
set -euo pipefail
program=$1

verbatim() {
    echo .nf
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/^[.']/\\\\\\&&/"
    echo .fi
}

cat <<END
.TH TERRABLOCK 6 "" "$("$program" --version)"
.SH NAME
terrablock \\- a Minecraft server that turns the real world into blocks
.SH SYNOPSIS
.B terrablock
.I COMMAND DIR
.RI [ ARGUMENT ]...
.SH DESCRIPTION
Terrablock makes a world from GIS rasters, OpenStreetMap and 3D models while players walk through it.
.I DIR
is the world's folder. Places are written
.IR LAT,LON .
.SH COMMANDS
END
for command in $("$program" --help | sed -n -E 's/^  ([a-z]+) .*/\1/p'); do
    echo ".SS $command"
    "$program" "$command" --help | verbatim
done
cat <<'END'
.SH EXIT STATUS
0 when done, 1 when it failed, and 2 for wrong usage.
.SH ENVIRONMENT
.TP
.B TERRABLOCK_LASZIP
The liblaszip.so that reads LAZ files.
.TP
.B TERRABLOCK_MIRROR
One server that stands in for all data services, unless the world's settings name another.
.SH FILES
.TP
.I DIR/terrablock.conf
The world's settings, each with a comment.
.TP
.I /usr/share/doc/terrablock/README.md
The start of the manual; under /usr/local if installed from source.
END
