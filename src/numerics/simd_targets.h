// Which targets Highway compiles. Include this before any Highway header.
#pragma once

// The others would only lengthen the build. The bit after HWY_NEON is NEON without AES, the baseline of newer releases.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | (HWY_NEON << 1) | HWY_EMU128 | HWY_SCALAR))

// Before GCC 12.3, Highway replaces its 128-bit emulation by a one-lane target that lacks operations we need. The
// tests hold the emulation to the scalar definitions, as they do every target.
#define HWY_BROKEN_EMU128 0
