// Resizing an axis is a product with a banded matrix. The band is cut into slides: a few neighbouring outputs, with
// the weights of the window of inputs that they read.
#pragma once

#include <cstdint>

#include "kernel_tiling/kernel_tiling.h"

struct ResizeAxis {
  uint32_t in;
  uint32_t out;  // An axis that keeps its size is left alone.
  float ratio;   // Inputs for each output.
  uint32_t aligns_corners;
  uint32_t slide;    // Outputs in a slide.
  uint32_t depth;    // Inputs in the longest window.
  uint64_t weights;  // Where the slides are.
};

// Positions count floats from the start of the user's workspace.
struct ResizeTiling {
  uint64_t planes;
  ResizeAxis width;
  ResizeAxis height;
  uint64_t wide_x;  // For 16-bit types: x and y as float.
  uint64_t wide_y;
  uint64_t middle;  // Between the two passes.
  AscendC::tiling::TCubeTiling matmul;
};

constexpr uint32_t kResizeRowsPerJob = 256;
constexpr uint32_t kResizeColumnsPerJob = 1024;
constexpr uint32_t kResizeSlideFloats = 32768;  // What a slide may take of UB.
constexpr uint32_t kResizeTileElements = 8192;  // For converting.
