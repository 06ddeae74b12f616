// The `config` arguments of the Ascend950's element-wise calls.
#pragma once

#include <cstdint>

#include "high_level/a950/angle_configs.h"

#include "a950/algorithms.h"

namespace AscendC {

ASCSIM_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
ASCSIM_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
ASCSIM_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
ASCSIM_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};

// The device ignores isReuseSource in all of these.
#define ASCSIM_PLAIN_CONFIG(Name, NAME) \
  struct Name##Config {                 \
    bool isReuseSource;                 \
  };                                    \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false};
ASCSIM_PLAIN_CONFIG(BitwiseAnd, BITWISE_AND)
ASCSIM_PLAIN_CONFIG(BitwiseNot, BITWISE_NOT)
ASCSIM_PLAIN_CONFIG(BitwiseOr, BITWISE_OR)
ASCSIM_PLAIN_CONFIG(BitwiseXor, BITWISE_XOR)
ASCSIM_PLAIN_CONFIG(Clamp, CLAMP)
ASCSIM_PLAIN_CONFIG(Fma, FMA)
ASCSIM_PLAIN_CONFIG(IsInf, IS_INF)
ASCSIM_PLAIN_CONFIG(IsNan, IS_NAN)
ASCSIM_PLAIN_CONFIG(LogicalAnd, LOGICAL_AND)
ASCSIM_PLAIN_CONFIG(LogicalNot, LOGICAL_NOT)
ASCSIM_PLAIN_CONFIG(LogicalOr, LOGICAL_OR)
ASCSIM_PLAIN_CONFIG(LogicalXor, LOGICAL_XOR)
ASCSIM_PLAIN_CONFIG(Rint, RINT)
ASCSIM_PLAIN_CONFIG(SinCos, SINCOS)
#undef ASCSIM_PLAIN_CONFIG

// If both sources are tensors, the index says which one stands for its first element.
struct LogicalAndsConfig {
  bool isReuseSource;
  int8_t scalarTensorIndex;
};
inline constexpr LogicalAndsConfig DEFAULT_LOGICAL_ANDS_CONFIG = {false, 1};

struct LogicalOrsConfig {
  bool isReuseSource;
  int8_t scalarTensorIndex;
};
inline constexpr LogicalOrsConfig DEFAULT_LOGICAL_ORS_CONFIG = {false, 1};

}  // namespace AscendC
