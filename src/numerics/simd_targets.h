// Which targets Highway compiles. Include this before any Highway header.
#pragma once

// The others would only lengthen the build. The bit after HWY_NEON is NEON without AES, the baseline of newer releases.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | (HWY_NEON << 1) | HWY_EMU128 | HWY_SCALAR))

// Highway avoids its 128-bit emulation on some GCC releases, over a type-based aliasing fault that
// -fno-strict-aliasing rules out. Its one-lane replacement lacks operations that we need.
#define HWY_BROKEN_EMU128 0
