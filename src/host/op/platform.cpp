#include <list>
#include <mutex>

#include "ascsim/error.h"
#include "host/op/host_call.h"

using ascsim::Space;

namespace fe {

PlatFormInfos::PlatFormInfos(const ascsim::Soc& soc, bool counts_cubes)
    : soc_(&soc), cores_(counts_cubes ? soc.cube_cores : soc.vector_cores) {}

PlatFormInfos::PlatFormInfos() : PlatFormInfos(platform_ascendc::PlatformAscendCManager::GetInstance()->soc()) {}

void PlatFormInfos::SetCoreNumByCoreType(const std::string& type) {
  const bool vector = type == "VectorCore" || type == "AIV" || type == "MIX_AIV" || type == "MIX_VECTOR_CORE";
  cores_ = vector ? soc_->vector_cores : soc_->cube_cores;
}

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  return type == "VectorCore" ? soc_->vector_cores : soc_->cube_cores;
}

void PlatFormInfos::GetLocalMemSize(const LocalMemType& type, uint64_t& bytes) const {
  switch (type) {
    case LocalMemType::L0_A: bytes = soc_->Capacity(Space::kL0A); break;
    case LocalMemType::L0_B: bytes = soc_->Capacity(Space::kL0B); break;
    case LocalMemType::L0_C: bytes = soc_->Capacity(Space::kL0C); break;
    case LocalMemType::L1: bytes = soc_->Capacity(Space::kL1); break;
    case LocalMemType::UB: bytes = soc_->Capacity(Space::kUb); break;
    case LocalMemType::L2: bytes = soc_->l2_bytes; break;
    case LocalMemType::HBM: bytes = soc_->gm_bytes; break;
    default: bytes = 0;
  }
}

}  // namespace fe

namespace platform_ascendc {

SocVersion PlatformAscendC::GetSocVersion() const {
  return static_cast<SocVersion>(soc().architecture->platform_version);
}

NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(soc().architecture->number); }
uint32_t PlatformAscendC::GetCoreNumAic() const { return soc().cube_cores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return soc().vector_cores; }
uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const { return ascsim::kSystemWorkspaceBytes; }

void PlatformAscendC::GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const {
  if (type == CoreMemType::FB || type == CoreMemType::BT) {
    bytes = soc().Capacity(type == CoreMemType::FB ? Space::kFixBuffer : Space::kBiasTable);
    return;
  }
  platform_->GetLocalMemSize(static_cast<fe::LocalMemType>(type), bytes);
  if (type == CoreMemType::UB || type == CoreMemType::L1) bytes -= soc().architecture->message_bytes;
  if (type == CoreMemType::UB) bytes -= reserved_bytes_;
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
  if (cube_cores == 0 || cube_cores > vector_cores) return slices;
  const uint32_t per_block = vector_cores / cube_cores;
  const uint32_t blocks = (slices + per_block - 1) / per_block;
  return per_block == 2 && blocks > cube_cores ? 0 : blocks;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* soc_name) {
  ascsim::op::HostCall* call = ascsim::op::HostCall::Current();
  if (soc_name == nullptr && call != nullptr) return &call->platform_ascendc;

  struct Instance {
    explicit Instance(const ascsim::Soc& soc) : infos(soc) {}
    fe::PlatFormInfos infos;
    PlatformAscendC platform{&infos};
  };
  static std::mutex mutex;
  static std::list<Instance> instances;
  try {
    const ascsim::Soc& soc = soc_name != nullptr ? ascsim::FindSoc(soc_name) : ascsim::FindSoc();
    // So that the memory which one call reserves is free again in the next.
    if (call != nullptr && call->platform_ascendc.soc().name == soc.name) return &call->platform_ascendc;
    const std::lock_guard lock(mutex);
    for (Instance& instance : instances) {
      if (&instance.infos.soc() == &soc) return &instance.platform;
    }
    return &instances.emplace_back(soc).platform;
  } catch (const ascsim::Error&) {
    return nullptr;
  }
}

}  // namespace platform_ascendc
