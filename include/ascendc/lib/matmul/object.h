// The Matmul object: C = A * B + bias, on the Cube.
#pragma once

#include "basic/cube.h"
#include "lib/matmul/engine.h"
#include "lib/matmul/policy.h"

namespace AscendC {

template <auto kCopyOut = nullptr, auto kCopyA = nullptr, auto kCopyB = nullptr>
struct MatmulCallBackFunc {
  static constexpr ascsim::facade::MatmulTraits::CopyOut DataCopyOutPtr = kCopyOut;
  static constexpr ascsim::facade::MatmulTraits::CopyIn CopyA1Ptr = kCopyA;
  static constexpr ascsim::facade::MatmulTraits::CopyIn CopyB1Ptr = kCopyB;
};

// What a callback for C is told about the tile in L0C.
struct DataCopyOutParams {
  DataCopyOutParams() = default;
  DataCopyOutParams(uint16_t strips, uint16_t blocks, uint16_t src_stride, uint32_t dst_stride, uint16_t columns,
                    bool unit_flag, int row, int column)
      : cBurstNum(strips),
        burstLen(blocks),
        srcStride(src_stride),
        dstStride(dst_stride),
        oriNSize(columns),
        enUnitFlag(unit_flag),
        curM(row),
        curN(column) {}

  uint8_t quantMode = 0;
  uint16_t cBurstNum = 0;  // Strips of 16 columns.
  uint16_t burstLen = 0;   // Blocks in a strip.
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0;
  int curM = 0;
  int curN = 0;
  uint64_t cbufWorkspaceAddr = 0;
};

}  // namespace AscendC

namespace ascsim::facade {

template <class Type>
constexpr MatmulSide kSideOf = {kDTypeOf<typename Type::T>, Type::pos, Type::format, Type::layout, Type::isTrans};

template <class Type, typename = void>
inline constexpr MatmulSide kScalesOf = {};
template <class Type>
inline constexpr MatmulSide kScalesOf<Type, std::void_t<decltype(Type::scalePosition)>> = {
    DType::kFloat8E8m0, Type::scalePosition, Type::scaleFormat, Type::layout, Type::isScaleTrans};

constexpr const MatmulApiStaticTiling* ConstantsOf(const MatmulConfig&) { return nullptr; }
constexpr const MatmulApiStaticTiling* ConstantsOf(const MatmulApiStaticTiling& tiling) { return &tiling; }

#if defined(ENABLE_CV_COMM_VIA_SSBUF) && ENABLE_CV_COMM_VIA_SSBUF
constexpr bool kSignalsThroughSsbuf = true;
#else
constexpr bool kSignalsThroughSsbuf = false;
#endif

template <class A, class B, class C, class Bias, const auto& kConfig, class Callbacks, class Policy, bool kRemote>
class MatmulObject {
 protected:
  template <typename T>
  using Global = AscendC::GlobalTensor<T>;
  template <typename T>
  using Local = AscendC::LocalTensor<T>;
  using Result = typename C::T;

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using CallBack = Callbacks;
  using SrcT = typename A::T;
  using SrcAT = typename A::T;
  using SrcBT = typename B::T;
  using DstT = typename C::T;
  using BiasT = typename Bias::T;

  void Init(const TCubeTiling* tiling, AscendC::TPipe* = nullptr) { InitMatmul(state_, tiling); }

  void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  void SetOrgShape(int m, int n, int ka, int kb, int c_columns = 0) {
    state_.tiling.M = m;
    state_.tiling.N = n;
    state_.tiling.Ka = ka;
    state_.tiling.Kb = kb;
    state_.c_columns = c_columns;
  }

  void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
  void SetTail(int m = -1, int n = -1, int k = -1) {
    if (m != -1) state_.tiling.singleCoreM = m;
    if (n != -1) state_.tiling.singleCoreN = n;
    if (k != -1) state_.tiling.singleCoreK = k;
    state_.tiles_done = 0;
  }

  void SetTensorA(const Global<typename A::T>& a, bool transposed = false, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kA, a.operand(), 0, transposed, site);
  }
  void SetTensorA(const Local<typename A::T>& a, bool transposed = false, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kA, a.operand(), a.GetLength(), transposed, site);
  }
  void SetTensorA(typename A::T value, ASCSIM_SITE) { SetMatmulScalar(state_, MatmulInput::kA, BitsOf(value), site); }

  void SetTensorB(const Global<typename B::T>& b, bool transposed = false, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kB, b.operand(), 0, transposed, site);
  }
  void SetTensorB(const Local<typename B::T>& b, bool transposed = false, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kB, b.operand(), b.GetLength(), transposed, site);
  }
  void SetTensorB(typename B::T value, ASCSIM_SITE) { SetMatmulScalar(state_, MatmulInput::kB, BitsOf(value), site); }

  template <typename Scale>
  void SetTensorScaleA(const Global<Scale>& scales, bool transposed = false, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kScalesOfA, scales.operand(), 0, transposed, site);
  }
  template <typename Scale>
  void SetTensorScaleA(const Local<Scale>& scales, bool transposed = false, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kScalesOfA, scales.operand(), scales.GetLength(), transposed, site);
  }
  template <typename Scale>
  void SetTensorScaleB(const Global<Scale>& scales, bool transposed = true, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kScalesOfB, scales.operand(), 0, transposed, site);
  }
  template <typename Scale>
  void SetTensorScaleB(const Local<Scale>& scales, bool transposed = true, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kScalesOfB, scales.operand(), scales.GetLength(), transposed, site);
  }

  void SetBias(const Global<typename Bias::T>& bias, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kBias, bias.operand(), 0, false, site);
  }
  void SetBias(const Local<typename Bias::T>& bias, ASCSIM_SITE) {
    SetMatmulInput(state_, MatmulInput::kBias, bias.operand(), bias.GetLength(), false, site);
  }
  void DisableBias() { state_.bias = {}; }
  void ClearBias() { DisableBias(); }

  void SetSparseIndex(const Global<uint8_t>& indices) { state_.indices = indices.operand(); }

  void SetQuantScalar(uint64_t word) {
    state_.has_word = true;
    state_.word = word;
    state_.words = {};
  }
  void SetQuantVector(const Global<uint64_t>& words) { state_.words = words.operand(); }
  void SetQuantVector(const Local<uint64_t>& words) { state_.words = words.operand(); }

  void SetHF32(bool enable = false, int32_t mode = 0) {
    state_.hf32 = enable;
    state_.hf32_mode = mode;
  }

  template <class T>
  void SetWorkspace(const Global<T>& workspace) {
    state_.workspace = workspace.operand().As(kDTypeOf<Result>);
  }
  template <class T>
  void SetWorkspace(const T* workspace, int /*bytes*/) {
    state_.workspace = OperandAt(reinterpret_cast<uintptr_t>(workspace), kDTypeOf<Result>, Space::kGm);
  }
  // A2 needs no scratch in UB.
  void SetLocalWorkspace(const Local<uint8_t>&) {}

  void SetUserDefInfo(uint64_t info) { state_.user_info = info; }
  void SetSelfDefineData(uint64_t data) { state_.user_data = data; }
  void SetSubBlockIdx(uint8_t index) { state_.sub_block = index; }
  uint8_t GetSubBlockIdx() { return state_.sub_block; }

  template <bool sync = true>
  bool Iterate(bool partial_sum = false, ASCSIM_SITE) {
    return IterateMatmul(state_, partial_sum, sync, nullptr, site);
  }
  template <bool sync = true, typename T>
  bool Iterate(bool partial_sum, const Local<T>& l0c, ASCSIM_SITE) {
    const Operand accumulators = l0c.operand();
    return IterateMatmul(state_, partial_sum, true, &accumulators, site);
  }

  template <bool sync = true>
  void GetTensorC(const Global<Result>& c, uint8_t atomic = 0, bool sequential = false, ASCSIM_SITE) {
    StoreMatmulTile(state_, {c.operand(), atomic, sequential, sync}, site);
  }
  // The padding arguments are deprecated, and their effect is not documented.
  template <bool sync = true, bool pad = false>
  void GetTensorC(const Local<Result>& c, uint8_t atomic = 0, bool sequential = false, uint32_t /*height*/ = 0,
                  uint32_t /*width*/ = 0, uint32_t /*src_gap*/ = 0, uint32_t /*dst_gap*/ = 0, ASCSIM_SITE) {
    if (pad) FailUnsupported("GetTensorC with doPad", site);
    if (state_.in_workspace) return FetchTile(c, true, site);
    StoreMatmulTile(state_, {c.operand(), atomic, sequential}, site);
  }
  template <bool sync = true>
  void GetTensorC(const Global<Result>& gm, const Local<Result>& ub, uint8_t atomic = 0, bool sequential = false,
                  ASCSIM_SITE) {
    GetTensorC(gm, atomic, sequential, site);
    FetchMatmulResults(ub.operand(), gm.operand(), ub.GetLength(), true, site);
  }
  template <bool sync = true>
  Global<Result> GetTensorC(uint8_t /*atomic*/ = 0, bool /*sequential*/ = false, ASCSIM_SITE) {
    return NextInWorkspace(0, site);
  }
  void AsyncGetTensorC(const Local<Result>& c, ASCSIM_SITE) { FetchTile(c, false, site); }
  void WaitGetTensorC(ASCSIM_SITE) { Synchronize({Pipe::kMte2, Pipe::kVector}, site); }

  // A fake call only keeps the two vector cores of a block in step.
  template <bool sync = true>
  void IterateAll(const Global<Result>& c, uint8_t atomic = 0, bool sequential = false, bool will_wait = false,
                  bool fake = false, ASCSIM_SITE) {
    if (!fake) IterateWholeMatmul(state_, {c.operand(), atomic, sequential, sync, will_wait}, site);
  }
  template <bool sync = true>
  void IterateAll(const Local<Result>& c, uint8_t atomic = 0, ASCSIM_SITE) {
    IterateWholeMatmul(state_, {c.operand(), atomic}, site);
  }
  void WaitIterateAll(ASCSIM_SITE) { AwaitMatmul(state_, site); }

  void End() { state_.tiles_done = 0; }

  // For the facade itself.
  MatmulState& state() { return state_; }

 protected:
  Global<Result> NextInWorkspace(uint32_t batches, Site site) {
    uint64_t count = 0;
    const Operand next = NextInMatmulWorkspace(state_, batches, count, site);
    Global<Result> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<Result*>(next.address), count);
    return tensor;
  }

  void FetchTile(const Local<Result>& ub, bool sync, Site site) {
    uint64_t count = 0;
    const Operand next = NextInMatmulWorkspace(state_, 0, count, site);
    FetchMatmulResults(ub.operand(), next, BytesOf<Result>(count < ub.GetSize() ? count : ub.GetSize()), sync, site);
  }

 private:
  static constexpr MatmulTraits kTraits = {kSideOf<A>,
                                           kSideOf<B>,
                                           kSideOf<C>,
                                           AscendC::ToMatmulConfig(kConfig),
                                           ConstantsOf(kConfig),
                                           B::isSparse,
                                           A::ibShare&& B::ibShare,
                                           kRemote,
                                           Policy::kTriangle,
                                           Callbacks::CopyA1Ptr,
                                           Callbacks::CopyB1Ptr,
                                           Callbacks::DataCopyOutPtr,
                                           kScalesOf<A>,
                                           kScalesOf<B>,
                                           Policy::kCut,
                                           kRemote&& kSignalsThroughSsbuf};

  MatmulState state_ = {&kTraits};
};

// The arguments of REGIST_MATMUL_OBJ: each object is followed by its tiling, unless it is the only one.
template <class Object>
bool RegisterMatmuls(Site site, int32_t index, Object& object) {
  object.Init(nullptr);
  return RegisterMatmul(object.state(), index, site);
}

template <class Object, class... Rest>
bool RegisterMatmuls(Site site, int32_t index, Object& object, const void* tiling, Rest&&... rest) {
  object.Init(static_cast<const TCubeTiling*>(tiling));
  if constexpr (sizeof...(Rest) > 0) RegisterMatmuls(site, index + 1, rest...);
  return RegisterMatmul(object.state(), index, site);
}

}  // namespace ascsim::facade

namespace AscendC {

#define MATMUL_POLICY_DEFAULT_OF(Policy) \
  template <const auto&, typename...>    \
  class MATMUL_POLICY = ::AscendC::Impl::Detail::Policy
#define MATMUL_POLICY_TEMPLATE_OF(Policy) \
  template <const auto&, typename...>     \
  class Policy
#define ASCSIM_MATMUL_PARAMETERS                                                                                     \
  class A, class B, class C, class Bias = C, const auto& kConfig = CFG_NORM, class Callbacks = MatmulCallBackFunc<>, \
                                   MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)
#define ASCSIM_POLICY MATMUL_POLICY<kConfig, ascsim::facade::VendorsModule, A, B, C, Bias>

// The object as a cube core calls it.
template <ASCSIM_MATMUL_PARAMETERS>
class MatmulImpl : public ascsim::facade::MatmulObject<A, B, C, Bias, kConfig, Callbacks, ASCSIM_POLICY, false> {
 public:
  MatmulImpl() { ascsim::facade::RefuseOwnModules<ASCSIM_POLICY>(); }

  void SetBatchNum(int32_t a, int32_t b) { this->state().batch = {static_cast<uint32_t>(a), static_cast<uint32_t>(b)}; }

  template <class Tensor>
  void IterateBatch(const Tensor& c, bool partial_sum, uint8_t atomic, bool sequential, uint32_t a_stride = 0,
                    uint32_t b_stride = 0, uint32_t /*reserved*/ = 0, ASCSIM_SITE) {
    ascsim::facade::MatmulBatch& batch = this->state().batch;
    batch = {batch.a, batch.b, a_stride, b_stride, partial_sum};
    ascsim::facade::IterateMatmulBatches(this->state(), {c.operand(), atomic, sequential}, 1, site);
  }
};

// The object as a vector core calls it.
template <ASCSIM_MATMUL_PARAMETERS>
class MatmulClient : public ascsim::facade::MatmulObject<A, B, C, Bias, kConfig, Callbacks, ASCSIM_POLICY, true> {
 public:
  MatmulClient() { ascsim::facade::RefuseOwnModules<ASCSIM_POLICY>(); }

  template <bool sync = true, bool will_wait = false, class Tensor>
  void IterateBatch(const Tensor& c, uint32_t a, uint32_t b, bool sequential, uint32_t a_stride = 0,
                    uint32_t b_stride = 0, uint32_t /*reserved*/ = 0, bool partial_sum = false, uint8_t atomic = 0,
                    ASCSIM_SITE) {
    this->state().batch = {a, b, a_stride, b_stride, partial_sum};
    ascsim::facade::IterateMatmulBatches(this->state(), {c.operand(), atomic, sequential, sync}, 1, site);
  }
  void WaitIterateBatch(ASCSIM_SITE) { this->WaitIterateAll(site); }

  // The results go to the workspace.
  template <bool sync = true, bool will_wait = false>
  void IterateNBatch(uint32_t loops, uint32_t a, uint32_t b, bool sequential, uint32_t a_stride = 0,
                     uint32_t b_stride = 0, uint32_t /*reserved*/ = 0, bool partial_sum = false, uint8_t atomic = 0,
                     ASCSIM_SITE) {
    ascsim::facade::MatmulState& state = this->state();
    state.batch = {a, b, a_stride, b_stride, partial_sum};
    ascsim::facade::IterateMatmulBatches(state, {state.workspace, atomic, sequential, sync}, loops, site);
  }

  template <bool sync = true>
  GlobalTensor<typename C::T> GetBatchTensorC(uint32_t a, uint32_t b, bool /*sequential*/ = false, ASCSIM_SITE) {
    return this->NextInWorkspace(a > b ? a : b, site);
  }
  template <bool sync = true>
  void GetBatchTensorC(const LocalTensor<typename C::T>& c, uint32_t a, uint32_t b, bool /*sequential*/ = false,
                       ASCSIM_SITE) {
    ascsim::facade::FetchMatmulBatches(this->state(), c.operand(), a > b ? a : b, site);
  }
  template <bool sync = true>
  GlobalTensor<typename C::T> GetBatchC(uint32_t a, uint32_t b, bool sequential = false, ASCSIM_SITE) {
    return GetBatchTensorC(a, b, sequential, site);
  }
  template <bool sync = true>
  void GetBatchC(const LocalTensor<typename C::T>& c, uint32_t a, uint32_t b, bool sequential = false, ASCSIM_SITE) {
    GetBatchTensorC(c, a, b, sequential, site);
  }
};

#undef ASCSIM_POLICY

}  // namespace AscendC

namespace matmul = AscendC;
