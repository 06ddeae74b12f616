// The bodies of the calls that only the Ascend950 has.
#pragma once

#include "high_level/call.h"

namespace ascsim::library {

// A source of an element-wise call.
struct Source {
  enum class Kind : uint8_t { kNone, kTensor, kFirstElement, kScalar };

  Source() = default;
  template <typename T>
  Source(const AscendC::LocalTensor<T>& elements, Kind which = Kind::kTensor)
      : tensor(elements), type(tensor.type()), kind(which) {}
  Source(const TensorArgument& elements) : tensor(elements), type(elements.type()), kind(Kind::kTensor) {}
  Source(DType scalar_type, uint64_t scalar) : bits(scalar), type(scalar_type), kind(Kind::kScalar) {}

  TensorArgument tensor;
  uint64_t bits = 0;
  DType type = {};
  Kind kind = Kind::kNone;
};

// dst[i] = function(x[i], y[i], z[i]) for the first `count` elements.
void MapSources(CallId function, const Caller& caller, const TensorArgument& dst, uint32_t count, const Source& x,
                const Source& y = {}, const Source& z = {});

void SinCos(const Caller& caller, const TensorArgument& sines, const TensorArgument& cosines, const TensorArgument& src,
            uint32_t count);

inline constexpr uint32_t kMostBroadcastAxes = 9;

// Each axis of the source is that of the destination, or 1.
void BroadcastAxes(const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
                   const uint32_t* dst_shape, const uint32_t* src_shape, uint32_t rank);

// Row i has the numbers of the stream from i * stride on.
struct RandomRows {
  uint32_t rows;
  uint32_t columns;
  uint32_t stride;
};
void PhiloxRandom(const Caller& caller, const TensorArgument& dst, const uint32_t* key, const uint32_t* counter,
                  const RandomRows& shape, uint32_t rounds);

}  // namespace ascsim::library
