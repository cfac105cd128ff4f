/* Vector instructions, chosen when the program starts. Every choice gives the same results. */
#pragma once

/* Before a function whose loops go twice as fast with vectors of twice the width. */
#if defined(__x86_64__) && !defined(PLAIN_LOOPS)
#define WIDE_LOOPS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_LOOPS
#endif

/* Before a function that such a one calls, so that it gets the same instructions. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
