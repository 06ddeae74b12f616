// The kernel of both resizes. All arithmetic is in float, on the Cube. Each step is shared among the cores, and ends
// in a barrier: widen x and make the weights; resize the width; resize the height; narrow y.
#pragma once

#include <type_traits>

#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "resize_tiling.h"

using FloatMatrix = AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, float>;
using ResizeMatmul = AscendC::Matmul<FloatMatrix, FloatMatrix, FloatMatrix>;

// The inputs from `begin` up to `end`.
struct Window {
  uint32_t begin;
  uint32_t end;
};

// A Filter is made from a ResizeAxis and an output's index. It has that output's `window`, which never moves back as
// the index grows, and gives the Weight of each input in it.
template <typename T, typename Filter>
class ResizeKernel {
 public:
  __aicore__ ResizeKernel(AscendC::TPipe& pipe, ResizeMatmul& matmul, GM_ADDR workspace, const ResizeTiling& plan)
      : matmul_(matmul), plan_(plan) {
    workspace_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(AscendC::GetUserWorkspace(workspace)));
    pipe.InitBuffer(slide_, kResizeSlideFloats * sizeof(float));
    pipe.InitBuffer(tile_, kResizeTileElements * sizeof(T));
    if constexpr (!kIsFloat) pipe.InitBuffer(wide_tile_, kResizeTileElements * sizeof(float));
  }

  __aicore__ void Run(GM_ADDR x_address, GM_ADDR y_address) {
    AscendC::GlobalTensor<T> x;
    AscendC::GlobalTensor<T> y;
    x.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x_address));
    y.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y_address));
    const uint64_t inputs = plan_.planes * plan_.height.in * plan_.width.in;
    if (!Resizes(plan_.width) && !Resizes(plan_.height)) {
      Convert(y, x, inputs);
    } else if constexpr (kIsFloat) {
      Resize(y, x);
    } else {
      Convert(workspace_[plan_.wide_x], x, inputs);
      Resize(workspace_[plan_.wide_y], workspace_[plan_.wide_x]);
      AscendC::SyncAll();
      Convert(y, workspace_[plan_.wide_y], plan_.planes * plan_.height.out * plan_.width.out);
    }
  }

 private:
  using Floats = AscendC::GlobalTensor<float>;

  static constexpr bool kIsFloat = std::is_same_v<T, float>;

  // A core's part of some jobs.
  struct Share {
    __aicore__ explicit Share(uint64_t jobs)
        : begin(jobs * AscendC::GetBlockIdx() / AscendC::GetBlockNum()),
          end(jobs * (AscendC::GetBlockIdx() + 1) / AscendC::GetBlockNum()) {}

    uint64_t begin;
    uint64_t end;
  };

  struct Slide {
    __aicore__ Slide(const ResizeAxis& axis, uint32_t index)
        : first(index * axis.slide),
          outputs(Least(axis.slide, axis.out - first)),
          window{Filter(axis, first).window.begin, Filter(axis, first + outputs - 1).window.end},
          weights(axis.weights + uint64_t{first} * axis.depth) {}

    uint32_t first;
    uint32_t outputs;
    Window window;
    uint64_t weights;
  };

  __aicore__ static bool Resizes(const ResizeAxis& axis) { return axis.in != axis.out; }
  __aicore__ static uint64_t Parts(uint64_t count, uint32_t each) { return (count + each - 1) / each; }
  __aicore__ static uint32_t Least(uint32_t limit, uint64_t count) { return count < limit ? count : limit; }

  template <AscendC::HardEvent event>
  __aicore__ static void Synchronise() {
    const AscendC::TEventID id = GetTPipePtr()->FetchEventID(event);
    AscendC::SetFlag<event>(id);
    AscendC::WaitFlag<event>(id);
  }

  __aicore__ void Resize(const Floats& y, const Floats& x) {
    // The width's weights multiply from the right, so there an output is a column.
    if (Resizes(plan_.width)) MakeWeights(plan_.width, 1, plan_.width.slide);
    if (Resizes(plan_.height)) MakeWeights(plan_.height, plan_.height.depth, 1);
    AscendC::SyncAll();
    if (!Resizes(plan_.height)) return ResizeWidth(y, x);
    if (!Resizes(plan_.width)) return ResizeHeight(y, x);
    ResizeWidth(workspace_[plan_.middle], x);
    AscendC::SyncAll();
    ResizeHeight(y, workspace_[plan_.middle]);
  }

  __aicore__ void MakeWeights(const ResizeAxis& axis, uint32_t output_stride, uint32_t input_stride) {
    const AscendC::LocalTensor<float> weights = slide_.Get<float>();
    const uint32_t count = axis.slide * axis.depth;
    const Share share(Parts(axis.out, axis.slide));
    for (uint64_t index = share.begin; index < share.end; ++index) {
      const Slide slide(axis, index);
      AscendC::Duplicate(weights, 0.0f, count);
      Synchronise<AscendC::HardEvent::V_S>();
      for (uint32_t output = 0; output < slide.outputs; ++output) {
        const Filter filter(axis, slide.first + output);
        for (uint32_t input = filter.window.begin; input < filter.window.end; ++input) {
          weights.SetValue(output * output_stride + (input - slide.window.begin) * input_stride, filter.Weight(input));
        }
      }
      Synchronise<AscendC::HardEvent::S_MTE3>();
      AscendC::DataCopyPad(workspace_[slide.weights], weights,
                           AscendC::DataCopyExtParams(1, count * sizeof(float), 0, 0, 0));
      Synchronise<AscendC::HardEvent::MTE3_V>();
    }
  }

  // A job is one slide of some rows.
  __aicore__ void ResizeWidth(const Floats& y, const Floats& x) {
    const ResizeAxis& axis = plan_.width;
    const uint64_t rows = plan_.planes * plan_.height.in;
    const uint64_t slides = Parts(axis.out, axis.slide);
    const Share share(Parts(rows, kResizeRowsPerJob) * slides);
    matmul_.SetOrgShape(kResizeRowsPerJob, axis.slide, axis.in, axis.depth, axis.out);
    for (uint64_t job = share.begin; job < share.end; ++job) {
      const Slide slide(axis, job % slides);
      const uint64_t row = job / slides * kResizeRowsPerJob;
      matmul_.SetSingleShape(Least(kResizeRowsPerJob, rows - row), slide.outputs,
                             slide.window.end - slide.window.begin);
      Multiply(y[row * axis.out + slide.first], x[row * axis.in + slide.window.begin], workspace_[slide.weights]);
    }
  }

  // A job is one slide of some columns of a plane.
  __aicore__ void ResizeHeight(const Floats& y, const Floats& x) {
    const ResizeAxis& axis = plan_.height;
    const uint32_t width = plan_.width.out;
    const uint64_t slides = Parts(axis.out, axis.slide);
    const uint64_t strips = Parts(width, kResizeColumnsPerJob);
    const Share share(plan_.planes * slides * strips);
    matmul_.SetOrgShape(axis.slide, width, axis.depth, axis.in, width);
    for (uint64_t job = share.begin; job < share.end; ++job) {
      const Slide slide(axis, job / strips % slides);
      const uint64_t plane = job / strips / slides;
      const uint32_t column = job % strips * kResizeColumnsPerJob;
      matmul_.SetSingleShape(slide.outputs, Least(kResizeColumnsPerJob, width - column),
                             slide.window.end - slide.window.begin);
      Multiply(y[(plane * axis.out + slide.first) * width + column], workspace_[slide.weights],
               x[(plane * axis.in + slide.window.begin) * width + column]);
    }
  }

  __aicore__ void Multiply(const Floats& product, const Floats& left, const Floats& right) {
    matmul_.SetTensorA(left);
    matmul_.SetTensorB(right);
    matmul_.IterateAll(product);
    matmul_.End();
  }

  template <typename Element>
  __aicore__ AscendC::LocalTensor<Element> TileOf() {
    return (std::is_same_v<Element, T> ? tile_ : wide_tile_).template Get<Element>();
  }

  template <typename To, typename From>
  __aicore__ void Convert(const AscendC::GlobalTensor<To>& to, const AscendC::GlobalTensor<From>& from,
                          uint64_t total) {
    using namespace AscendC;
    const Share share(Parts(total, kResizeTileElements));
    for (uint64_t tile = share.begin; tile < share.end; ++tile) {
      const uint64_t first = tile * kResizeTileElements;
      const uint32_t count = Least(kResizeTileElements, total - first);
      DataCopyPad(TileOf<From>(), from[first], DataCopyExtParams(1, count * sizeof(From), 0, 0, 0),
                  DataCopyPadExtParams<From>());
      if constexpr (std::is_same_v<To, From>) {
        Synchronise<HardEvent::MTE2_MTE3>();
      } else {
        Synchronise<HardEvent::MTE2_V>();
        Cast(TileOf<To>(), TileOf<From>(), sizeof(To) > sizeof(From) ? RoundMode::CAST_NONE : RoundMode::CAST_RINT,
             count);
        Synchronise<HardEvent::V_MTE3>();
      }
      DataCopyPad(to[first], TileOf<To>(), DataCopyExtParams(1, count * sizeof(To), 0, 0, 0));
      Synchronise<HardEvent::MTE3_MTE2>();
    }
  }

  ResizeMatmul& matmul_;
  const ResizeTiling& plan_;
  Floats workspace_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> slide_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> tile_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> wide_tile_;
};
