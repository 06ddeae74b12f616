// Tiling for a Matmul object, on the host. It makes the same choices as the vendor's library, because kernels find
// their rows and size their buffers by them, and a split of k between cores changes the bits of a product.
#pragma once

// Tiling code prints its failures without including this itself.
#include <iostream>

#include "kernel_tiling/cube_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(TCubeTiling)
#define ASCSIM_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
END_TILING_DATA_DEF

}  // namespace optiling

namespace matmul_tiling {

// Tiling code casts ge::DataType to this, so the values agree.
// clang-format off
enum class DataType : int32_t {
  DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT8 = 2, DT_INT32 = 3, DT_UINT8 = 4, DT_INT16 = 6, DT_UINT16 = 7, DT_UINT32 = 8,
  DT_INT64 = 9, DT_UINT64 = 10, DT_DOUBLE = 11, DT_BOOL = 12, DT_STRING, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8,
  DT_COMPLEX64, DT_COMPLEX128, DT_QINT8, DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16, DT_RESOURCE, DT_STRING_REF,
  DT_DUAL, DT_VARIANT, DT_BF16 = 27, DT_UNDEFINED = 28, DT_INT4 = 29, DT_UINT1, DT_INT2, DT_UINT2,
  DT_BFLOAT16 = 33, DT_HIFLOAT8 = 34, DT_FLOAT8_E4M3FN = 35, DT_FLOAT8_E5M2 = 36, DT_FLOAT4_E2M1 = 37,
  DT_FLOAT8_E8M0 = 38, DT_FLOAT4_E1M2 = 39, DT_MAX = 40,
};
enum class TPosition : int32_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX,
};
// clang-format on
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

enum class TilingPolicy : int32_t { FIXED_A_TSCM, FIXED_B_TSCM, FIXED_A_B_TSCM, NO_POLICY };

// Outside kernels the vendor's half is a double, and a tiling that takes its size gets 8.
#if !defined(__NPU_ARCH__) && !defined(__NPU_HOST__) && !defined(ASCSIM_KERNEL_LANGUAGE)
using half = double;
#endif

constexpr int32_t UINT8_BYTES = 1;
constexpr int32_t INT8_BYTES = 1;
constexpr int32_t FP16_BYTES = 2;
constexpr int32_t FP32_BYTES = 4;
constexpr int32_t C0_SIZE = 16;
constexpr int32_t C0_BYTE_SIZE = 32;
constexpr int32_t BITS_PER_BYTE = 8;

// The widths of the types that a matrix can have. Four bits count as one byte.
extern const std::map<DataType, uint32_t> DTYPE_BIT_TAB;
extern const std::map<DataType, uint32_t> DTYPE_BYTE_TAB;

struct SysTilingTempBufSize {
  int32_t ubSize = 0;
  int32_t l1Size = 0;
  int32_t l0cSize = 0;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0;
  uint64_t l0CSize = 0;
  uint64_t ubSize = 0;
  uint64_t l0ASize = 0;
  uint64_t l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t kind = 1, bool cache_in_l1 = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd_to_nz = false)
      : mmConfigType(kind),
        enableL1CacheUB(cache_in_l1),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vector_nd_to_nz) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

}  // namespace matmul_tiling

namespace ascsim::op {

// The vendor's classes assume an A2 when they are given no platform, whatever the chip is.
inline constexpr matmul_tiling::PlatformInfo kDefaultMatmulPlatform = {
    platform_ascendc::SocVersion::ASCEND910B, (512 << 10) - 256, 128 << 10, (192 << 10) - 256, 64 << 10, 64 << 10};

// Where the vendor's search goes by the platform's version, and not by the sizes of its buffers.
struct MatmulHabits {
  bool counts_bias_table;  // It makes room for a bias on its way to the bias table.
  bool pads_floats_of_b;   // It counts a block of floats in B as padded to 16 along k.
  bool has_open_plan;      // It has a search of its own for several cores without SetShape.
};

constexpr MatmulHabits MatmulHabitsFor(platform_ascendc::SocVersion version) {
  using platform_ascendc::SocVersion;
  switch (version) {
    case SocVersion::ASCEND910B: return {true, true, true};
    case SocVersion::ASCEND310B: return {true, false, false};
    case SocVersion::ASCEND950:
    case SocVersion::ASCEND350: return {false, false, true};
    default: return {false, false, false};
  }
}

// What the setters ask for. A size of -1 is left to the search.
struct MatmulRequest {
  struct Matrix {
    matmul_tiling::TPosition position = matmul_tiling::TPosition::GM;
    matmul_tiling::CubeFormat format = matmul_tiling::CubeFormat::ND;
    matmul_tiling::DataType type = matmul_tiling::DataType::DT_FLOAT;
    bool transposed = false;
  };
  struct Sizes {
    int32_t m = -1;
    int32_t n = -1;
    int32_t k = -1;
  };

  Matrix a;
  Matrix b;
  Matrix c;
  Matrix bias;
  Matrix a_scales;  // Until they are set, they lie as their factor does.
  Matrix b_scales;
  bool has_scales = false;
  AscendC::tiling::TCubeTiling given;  // The original shape, isBias and the batches.
  Sizes shape;
  Sizes single;
  Sizes base;
  int32_t single_n_unit = 1;
  int32_t cores = 1;
  bool split_k = false;
  bool sparse = false;
  bool scales_by_column = false;
  bool normal_batches = false;
  matmul_tiling::MatmulConfigParams config;
  matmul_tiling::PlatformInfo chip;
  matmul_tiling::PlatformInfo room;  // What the product may use of it.
  uint64_t bias_table_bytes = 0;
};

}  // namespace ascsim::op

namespace matmul_tiling {

// Calls that return a number give 0 for success and -1 for failure.
class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase();
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform);
  explicit MatmulApiTilingBase(const PlatformInfo& platform);

  int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool transposed = false) {
    return Set(request_.a, {position, format, type, transposed});
  }
  int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool transposed = false) {
    return Set(request_.b, {position, format, type, transposed});
  }
  int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
    return Set(request_.c, {position, format, type});
  }
  int32_t SetBiasType(TPosition position, CubeFormat format, DataType type) {
    return Set(request_.bias, {position, format, type});
  }
  int32_t SetScaleAType(TPosition position, CubeFormat format, bool transposed = false) {
    return Set(request_.a_scales, {position, format, DataType::DT_FLOAT8_E8M0, transposed});
  }
  int32_t SetScaleBType(TPosition position, CubeFormat format, bool transposed = true) {
    return Set(request_.b_scales, {position, format, DataType::DT_FLOAT8_E8M0, transposed});
  }

  int32_t SetDequantType(DequantType type) { return Set(request_.scales_by_column, type == DequantType::TENSOR); }
  int32_t SetSparse(bool sparse = false) { return Set(request_.sparse, sparse); }
  int32_t EnableBias(bool enable = false) { return Set(request_.given.isBias, enable ? 1 : 0); }
  int32_t SetBias(bool enable = false) { return EnableBias(enable); }

  int32_t SetShape(int32_t m, int32_t n, int32_t k);
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb);
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1);
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t bias_table = -1);
  int32_t SetTraverse(MatrixTraverse traverse) { return Set(request_.config.traverse, traverse); }

  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k);
  int32_t SetBatchNum(int32_t batches) { return Set(request_.given.BatchNum, batches); }

  void SetMatmulConfigParams(const MatmulConfigParams& params) { request_.config = params; }
  void SetMatmulConfigParams(int32_t kind = 1, bool cache_in_l1 = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse traverse = MatrixTraverse::NOSET, bool vector_nd_to_nz = false) {
    SetMatmulConfigParams(MatmulConfigParams(kind, cache_in_l1, schedule, traverse, vector_nd_to_nz));
  }

  int32_t SetMadType(MatrixMadType type) { return Set(request_.has_scales, type == MatrixMadType::MXMODE); }
  // The vendor documents these as having no effect.
  int32_t SetSplitRange(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1) {
    return 0;
  }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }

  // The base block that it finds is then fixed, as if by SetFixSplit.
  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);
  int64_t GetTiling(optiling::TCubeTiling& tiling);

  // Whether the buffers of the last tiling can be dealt out to the two halves of L1.
  bool EnableL1BankConflictOptimise();

  int32_t GetBaseM() const { return request_.base.m; }
  int32_t GetBaseN() const { return request_.base.n; }
  int32_t GetBaseK() const { return request_.base.k; }

 protected:
  template <typename T>
  static int32_t Set(T& field, const T& value) {
    field = value;
    return 0;
  }

  ascsim::op::MatmulRequest request_;
  AscendC::tiling::TCubeTiling result_;
};

// For one core.
class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores);
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1);
  // The vendor's search reads none of these sizes, except the unit of n when B lies in L1.
  int32_t SetSingleRange(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1) {
    return 0;
  }
  int32_t SetAlignSplit(int32_t, int32_t n, int32_t) { return n > 0 ? Set(request_.single_n_unit, n) : 0; }
  void EnableMultiCoreSplitK(bool enable) { request_.split_k = enable; }
  void SetSplitK(bool enable) { EnableMultiCoreSplitK(enable); }

  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k);
  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n);
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  // It tiles the batches of one core.
  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n, int32_t& batch_m, int32_t& batch_n);
};

}  // namespace matmul_tiling

namespace ascsim::op {

// Raises each size to at least what one more tiling needs.
int32_t RaiseBufferSizes(matmul_tiling::SysTilingTempBufSize& sizes, const matmul_tiling::SysTilingTempBufSize& needed,
                         int32_t transposed_bytes);

}  // namespace ascsim::op

#define ASCSIM_MATMUL_BUFFER_SIZES(Name)                                                                         \
  inline int32_t Name(optiling::TCubeTiling& t, matmul_tiling::SysTilingTempBufSize& sizes) {                    \
    return ascsim::op::RaiseBufferSizes(sizes, {t.get_shareUbSize(), t.get_shareL1Size(), t.get_shareL0CSize()}, \
                                        t.get_transLength());                                                    \
  }                                                                                                              \
  inline int32_t Name##V2(AscendC::tiling::TCubeTiling& t, matmul_tiling::SysTilingTempBufSize& sizes) {         \
    return ascsim::op::RaiseBufferSizes(sizes, {t.shareUbSize, t.shareL1Size, t.shareL0CSize}, t.transLength);   \
  }
ASCSIM_MATMUL_BUFFER_SIZES(MatmulGetTmpBufSize)
ASCSIM_MATMUL_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSize)
ASCSIM_MATMUL_BUFFER_SIZES(BatchMatmulGetTmpBufSize)
#undef ASCSIM_MATMUL_BUFFER_SIZES
