/* Letters are settings of the [fixture] table: Main, Frame, flooR as B, Roof, Glass, Seat, Detail, and | for
 * hanging. x and z are a beam across and along. ^ and v are stairs that rise to the back and the front; < and
 * > are the detail, facing left and right; d and u are a door; H is a ladder and w is water. In the first
 * layer a dot is ground that is only levelled, and a space is ground that is not needed. */
#include "gen/grounds/fixture.h"

// clang-format off
const fixture_shape fixture_shapes[FIXTURE_COUNT] = {
    [FIXTURE_BENCH] = {{"..", "^^"}},
    [FIXTURE_PICNIC_TABLE] = {{"../../..", "^^/DD/vv"}},
    [FIXTURE_FOUNTAIN] = {{
        "  BBB  / BBBBB /BBBBBBB/BBBBBBB/BBBBBBB/ BBBBB /  BBB  ",
        "  MMM  / MwwwM /MwwwwwM/MwwMwwM/MwwwwwM/ MwwwM /  MMM  ",
        "       /       /       /   F   /       /       /       ",
        "       /       /       /   D   /       /       /       ",
    }},
    [FIXTURE_RESTROOM] = {{
        "BBBBBBB/BBBBBBB/BBBBBBB/BBBBBBB/BBBBBBB/  B B  ",
        "FMMMMMF/MD M DM/M  M  M/M  M  M/FMdMdMF/       ",
        "FMMMMMF/M  M  M/M  M  M/M  M  M/FMuMuMF/       ",
        "FxxxxxF/z  z  z/zxxxxxz/z| z |z/FxxxxxF/       ",
        "RRRRRRR/RGGRGGR/RRRRRRR/RMGRGMR/RRRRRRR/RRRRRRR",
    }, .is_roofed = true},
    [FIXTURE_POOL] = {{"MMMMMMM/MwwwwwM/MwwwwwM/MwwwwwM/MMMMMMM"}},
    [FIXTURE_SWING] = {{
        " BBB /BBBBB/ BBB ",
        "     /FS SF/     ",
        "     /F| |F/     ",
        "     /F| |F/     ",
        "     /xxxxx/     ",
    }},
    [FIXTURE_SLIDE] = {{"././././.", "H/M/M/^/S", "H/M/^/ / "}},
    [FIXTURE_SANDPIT] = {{"..../.BB./.BB./....", "SSSS/S  S/S  S/SSSS"}},
    [FIXTURE_SEESAW] = {{"...", "SMD"}},
    [FIXTURE_CLIMBING_FRAME] = {{" . /.../.../...", " H /FMF/   /F F", " H /FMF/   /F F", "   /S S/SSS/SSS"}},
    [FIXTURE_HOOP] = {{" . /   ", " F /   ", " F /   ", " F /   ", "GMG/ D ", "GGG/   "}},
    [FIXTURE_MAILBOX] = {{".", "F", "M"}},
    [FIXTURE_CAR] = {{
        " .. / .. / .. / .. ",
        "<MM>/ MM / MM /<MM>",
        "    / GG / GG /    ",
        "    / RR / RR /    ",
    }},
};
// clang-format on
