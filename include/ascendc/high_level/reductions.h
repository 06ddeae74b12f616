// Reductions and running sums along one axis of a matrix, whose rows are padded to blocks.
#pragma once

#include "high_level/call.h"
#include "high_level/options.h"

namespace AscendC {

// `outter` rows of `n` elements, which are `inner` apart.
struct SumParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;  // A2 always goes line by line.
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

namespace Pattern::Reduce {
#define ASCSIM_PATTERN(Name)                                       \
  struct Name {                                                    \
    static constexpr ReducePattern kPattern = ReducePattern::Name; \
  };
ASCSIM_PATTERN(AR)
ASCSIM_PATTERN(RA)
ASCSIM_PATTERN(R)
ASCSIM_PATTERN(ARA)
#undef ASCSIM_PATTERN
}  // namespace Pattern::Reduce

}  // namespace AscendC

namespace ascsim::library {

// For Sum and Mean.
void SumRows(CallId id, const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
             const AscendC::SumParams& shape, DType accumulator);
void ReduceAxis(CallId id, const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
                const uint32_t* shape, AscendC::ReducePattern pattern);
void ReduceXorSum(const Caller& caller, const TensorArgument& dst, const TensorArgument& x, const TensorArgument& y,
                  uint32_t count);
void CumSum(const Caller& caller, const TensorArgument& dst, const TensorArgument& last_row, const TensorArgument& src,
            const AscendC::CumSumInfo& shape, const AscendC::CumSumConfig& config);

}  // namespace ascsim::library

namespace AscendC {

ASCSIM_OPTIONAL_TMP(
    (template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false> void Sum),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const SumParams& shape),
    ascsim::library::SumRows(ascsim::library::CallId::kSum, caller, dst, src, shape, ascsim::kDTypeOf<T>))

ASCSIM_OPTIONAL_TMP((template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
                               int32_t reduceDim = -1>
                     void Mean),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const MeanParams& shape),
                    ascsim::library::SumRows(ascsim::library::CallId::kMean, caller, dst, src,
                                             {shape.outter, shape.inner, shape.n}, ascsim::kDTypeOf<accType>))

ASCSIM_OPTIONAL_TMP((template <typename T, bool isReuseSource = false> void ReduceXorSum),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1),
                    (uint32_t count), ascsim::library::ReduceXorSum(caller, dst, src0, src1, count))

// A2 takes the rows to be padded, whatever the last argument says.
#define ASCSIM_REDUCE_AXIS(Name)                                                                                   \
  ASCSIM_OPTIONAL_TMP((template <typename T, typename pattern, bool isReuseSource = false> void Name),             \
                      (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const uint32_t shape[], bool),      \
                      ascsim::library::ReduceAxis(ascsim::library::CallId::k##Name, caller.Lending(isReuseSource), \
                                                  dst, src, shape, pattern::kPattern))
ASCSIM_REDUCE_AXIS(ReduceSum)
ASCSIM_REDUCE_AXIS(ReduceMean)
ASCSIM_REDUCE_AXIS(ReduceProd)
ASCSIM_REDUCE_AXIS(ReduceMax)
ASCSIM_REDUCE_AXIS(ReduceMin)
ASCSIM_REDUCE_AXIS(ReduceAny)
ASCSIM_REDUCE_AXIS(ReduceAll)
#undef ASCSIM_REDUCE_AXIS

ASCSIM_OPTIONAL_TMP((template <typename T, const CumSumConfig& config = defaultCumSumConfig> void CumSum),
                    (const LocalTensor<T>& dst, const LocalTensor<T>& last_row, const LocalTensor<T>& src),
                    (const CumSumInfo& shape),
                    ascsim::library::CumSum(caller, dst, last_row, src, shape, ASCSIM_COPY_OF(config)))

}  // namespace AscendC
