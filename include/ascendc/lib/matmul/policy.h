// Matmul policies. The vendor's object is made of modules, which a policy may replace. Ours is not, so a kernel's own
// modules compile, and an object that would use one ends the launch.
#pragma once

#include "lib/matmul/engine.h"

// clang-format off
#define ASCSIM_FOR_EACH_MODULE(X) \
  X(BatchScheduler) X(BiasScheduler) X(Context) X(CopyCubeInA) X(CopyCubeInB) X(CopyCubeOut) X(CubeInBufferA) \
  X(CubeInBufferB) X(CubeOutBuffer) X(Scheduler)
// clang-format on

namespace ascsim::facade {

struct VendorsModule {};

template <typename Policy>
void RefuseOwnModules() {
#define ASCSIM_REFUSE(Module)                                            \
  if constexpr (!std::is_same_v<typename Policy::Module, VendorsModule>) \
    FailUnsupported("a Matmul policy with its own " #Module, Site::Here());
  ASCSIM_FOR_EACH_MODULE(ASCSIM_REFUSE)
#undef ASCSIM_REFUSE
}

template <Triangle kTiles, TileCut kHalves = TileCut::kDefault>
struct VendorsPolicy {
  static constexpr Triangle kTriangle = kTiles;
  static constexpr TileCut kCut = kHalves;
  using UserDefDataType = uint64_t;
#define ASCSIM_DECLARE(Module) using Module = VendorsModule;
  ASCSIM_FOR_EACH_MODULE(ASCSIM_DECLARE)
#undef ASCSIM_DECLARE
};

}  // namespace ascsim::facade

#undef ASCSIM_FOR_EACH_MODULE

namespace AscendC::Impl {

constexpr int32_t QUEUE_DEPTH = 1;

namespace Detail {

#define ASCSIM_MATMUL_POLICY(Name, tiles) \
  template <const auto&, typename...>     \
  struct Name : ascsim::facade::VendorsPolicy<ascsim::facade::Triangle::tiles> {};
ASCSIM_MATMUL_POLICY(MatmulPolicy, kWhole)
ASCSIM_MATMUL_POLICY(NBuffer33MatmulPolicy, kWhole)
ASCSIM_MATMUL_POLICY(TrianUpperMatmulPolicy, kUpper)
ASCSIM_MATMUL_POLICY(TrianLowerMatmulPolicy, kLower)
ASCSIM_MATMUL_POLICY(MatmulWithScalePolicy, kWhole)
#undef ASCSIM_MATMUL_POLICY

template <const auto&, typename...>
struct SplitMMatmulPolicy
    : ascsim::facade::VendorsPolicy<ascsim::facade::Triangle::kWhole, ascsim::facade::TileCut::kByRows> {};
template <const auto&, typename...>
struct SplitNMatmulPolicy
    : ascsim::facade::VendorsPolicy<ascsim::facade::Triangle::kWhole, ascsim::facade::TileCut::kByColumns> {};

}  // namespace Detail
}  // namespace AscendC::Impl

// For the text of a module, which is a template of IMPL and is never instantiated.
#define MATMUL_USE_MODULE(Module)
#define MATMUL_USE_MODULE_ON(Module, ...)
#define MATMUL_MODULE(Module) (IMPL::Find##Module())
#define MATMUL_CONST_MODULE MATMUL_MODULE
#define MATMUL_PARAM_VAR (IMPL::Variables())
#define MATMUL_CONST_PARAM_VAR MATMUL_PARAM_VAR
