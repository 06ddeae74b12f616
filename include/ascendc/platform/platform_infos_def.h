// The chip, as the vendor's runtime describes it.
#pragma once

#include <memory>

#include "platform/platform_info_def.h"
#include "platform/soc_spec.h"

namespace ascsim {
struct Soc;
}

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  using Section = std::map<std::string, std::string>;

  // The chip of the running host function, or else the default one.
  PlatFormInfos();
  explicit PlatFormInfos(const ascsim::Soc& soc, bool counts_cubes = false);
  // Forgets the chip, so that a test can describe its own with SetPlatformRes.
  bool Init();

  const ascsim::Soc& soc() const { return *soc_; }
  // The blocks that can run at once: the cube cores for an operator that uses them, and otherwise the vector cores.
  uint32_t GetCoreNum() const { return cores_; }
  uint32_t GetCoreNumWithLock() const { return cores_; }
  uint32_t GetCoreNumByType(const std::string& type) const;
  void SetCoreNum(uint32_t cores) { cores_ = cores; }
  void SetCoreNumByCoreType(const std::string& type);
  void GetLocalMemSize(const LocalMemType& type, uint64_t& bytes) const;
  // 0 but for L2 and HBM.
  void GetLocalMemBw(const LocalMemType& type, uint64_t& bytes_per_cycle) const;

  // One entry of the chip's description file; false if it is not among those modelled. Throws ascsim::Error for a
  // vector instruction: false would say that the chip lacks it.
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformRes(const std::string& section, Section& entries) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
    return GetPlatformRes(section, key, value);
  }
  bool GetPlatformResWithLock(const std::string& section, Section& entries) const {
    return GetPlatformRes(section, entries);
  }

  // Replaces the whole section.
  void SetPlatformRes(const std::string& section, const Section& entries);
  void SetPlatformResWithLock(const std::string& section, const Section& entries) { SetPlatformRes(section, entries); }

  // Ours. An entry's text, which is empty if there is none, and its number, which is then 0.
  std::string Text(const std::string& section, const std::string& key) const;
  uint64_t Number(const std::string& section, const std::string& key) const;

  // These are not defined, so a call fails by name.
  IntrinsicTypes GetAICoreIntrinsicDtype();
  IntrinsicTypes GetVectorCoreIntrinsicDtype();
  IntrinsicTypes GetFixPipeDtypeMap();
  void SetAICoreIntrinsicDtype(IntrinsicTypes& types);
  void SetVectorCoreIntrinsicDtype(IntrinsicTypes& types);
  void SetFixPipeDtypeMap(const IntrinsicTypes& types);
  std::string SaveToBuffer();
  bool LoadFromBuffer(const char* buffer, size_t bytes);

 private:
  const ascsim::Soc* soc_;
  uint32_t cores_;
  std::map<std::string, Section> sections_;
  bool is_described_by_user_ = false;
};

class OptionalInfos {
 public:
  bool Init() { return true; }
  std::string GetSocVersion() const { return info_.soc_version; }
  std::string GetCoreType() const { return info_.core_type; }
  uint32_t GetAICoreNum() const { return info_.ai_core_num; }
  std::string GetL1FusionFlag() const { return info_.l1_fusion_flag; }
  void SetSocVersion(const std::string& name) { info_.soc_version = name; }
  void SetSocVersionWithLock(const std::string& name) { info_.soc_version = name; }
  void SetCoreType(const std::string& type) { info_.core_type = type; }
  void SetAICoreNum(uint32_t cores) { info_.ai_core_num = cores; }
  void SetL1FusionFlag(const std::string& flag) { info_.l1_fusion_flag = flag; }

 private:
  OptionalInfo info_;
};

// Each function returns 0, or 0xFFFFFFFF for an unknown chip. Without a name, the chip is as for PlatFormInfos().
class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();
  static PlatformInfoManager& GeInstance() { return Instance(); }
  uint32_t InitializePlatformInfo() { return 0; }
  uint32_t Finalize() { return 0; }

  uint32_t GetPlatformInfo(const std::string& chip, PlatformInfo& info, OptionalInfo& options);
  uint32_t GetPlatformInfos(const std::string& chip, PlatFormInfos& infos, OptionalInfos& options);
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& options);
  uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos& infos, OptionalInfos& options);
  uint32_t GetPlatformInstanceByDevice(uint32_t /*device*/, PlatFormInfos& infos) {
    infos = PlatFormInfos();
    return 0;
  }
  uint32_t GetRuntimePlatformInfosByDevice(uint32_t device, PlatFormInfos& infos, bool /*deep_copy*/ = false) {
    return GetPlatformInstanceByDevice(device, infos);
  }

  // A test names one of its own descriptions here. It then stands for the chip in the calls that fill a PlatformInfo.
  void SetOptionalCompilationInfo(const OptionalInfo& options) { options_ = options; }
  void SetOptionalCompilationInfo(const OptionalInfos& options) { options_.soc_version = options.GetSocVersion(); }
  std::map<std::string, PlatformInfo> platform_info_map_;

  // These would change the chip. They are not defined, so a call fails by name.
  uint32_t InitRuntimePlatformInfos(const std::string& chip);
  uint32_t UpdatePlatformInfos(PlatFormInfos& infos);
  uint32_t UpdatePlatformInfos(const std::string& chip, PlatFormInfos& infos);
  uint32_t UpdateRuntimePlatformInfosByDevice(uint32_t device, PlatFormInfos& infos);

 private:
  OptionalInfo options_;
};

}  // namespace fe
