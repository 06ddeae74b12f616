// The chip, as tiling code asks about it.
#pragma once

#include <cstdlib>
// The vendor's header brings this with it, and operators count on that.
#include <mutex>

#include "platform/platform_infos_def.h"

#ifndef ASCENDC_ASSERT
#define ASCENDC_ASSERT(condition, ...) \
  do {                                 \
    if (!(condition)) {                \
      __VA_ARGS__;                     \
      std::abort();                    \
    }                                  \
  } while (false)
#endif

// Tiling code may open this namespace without using anything in it.
namespace AscendC {}

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_55,
  ASCEND910_95 = ASCEND950,
  // No chip here reports the versions below; tiling code only compares with them.
  AS31XM1 = 100,
  ASCEND031,
  ASCEND035,
  ASCEND310,
  ASCEND350,
  ASCEND610,
  ASCEND610Lite,
  ASCEND910_93,
  KIRINX90,
  KIRIN9030,
  MC62,
  BS9SX1A,
  BS9SX2A,
  HI3796CV300CS,
  HI3796CV300ES,
  MC32DM11A,
  MC61AM21A,
  SD3403,
  RESERVED_VERSION = 99999,
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}

  const ascsim::Soc& soc() const { return platform_->soc(); }
  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetCoreNum() const { return platform_->GetCoreNum(); }
  uint32_t GetCoreNumAic() const { return CoreCount("cube_core_cnt"); }
  uint32_t GetCoreNumAiv() const { return CoreCount("vector_core_cnt"); }
  // The separate vector cores of Atlas inference chips, which these chips lack.
  uint32_t GetCoreNumVector() const { return 0; }
  uint32_t GetVecRegLen() const { return 256; }
  void GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const;
  void GetCoreMemBw(const CoreMemType& type, uint64_t& bytes_per_cycle) const {
    platform_->GetLocalMemBw(static_cast<fe::LocalMemType>(type), bytes_per_cycle);
  }
  void ReserveLocalMemory(ReservedSize size) { reserved_bytes_ = 8192U << static_cast<int>(size); }

  // Blocks of a mixed kernel that give `slices` vector cores; 0 if there are too few.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetResCubeGroupWorkSpaceSize() const { return 1 << 20; }
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1 << 20; }

 private:
  uint32_t CoreCount(const char* key) const;

  fe::PlatFormInfos* platform_;
  uint32_t reserved_bytes_ = 0;
};

class PlatformAscendCManager {
 public:
  // Without a name: the chip of the running tiling function, or else the program's. Null for an unknown name.
  static PlatformAscendC* GetInstance(const char* soc_name = nullptr);
};

}  // namespace platform_ascendc
