#include "gen/nature/crown_filter.h"
const int16_t crown_weights[2][CROWN_WEIGHTS] = {{0}, {0}};
