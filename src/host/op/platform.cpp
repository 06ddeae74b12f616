#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <mutex>

#include "ascsim/error.h"
#include "ascsim/settings.h"
#include "chips/platform_file.h"
#include "host/op/described_chip.h"
#include "host/op/host_call.h"
#include "host/program.h"

namespace fe {

PlatFormInfos::PlatFormInfos(const ascsim::Soc& soc, bool counts_cubes)
    : soc_(&soc),
      cores_(counts_cubes ? soc.cube_cores : soc.vector_cores),
      sections_(ascsim::chips::PlatformFileOf(soc)) {}

PlatFormInfos::PlatFormInfos() : PlatFormInfos(platform_ascendc::PlatformAscendCManager::GetInstance()->soc()) {}

bool PlatFormInfos::Init() {
  sections_.clear();
  cores_ = 0;
  is_described_by_user_ = true;
  return true;
}

void PlatFormInfos::SetPlatformRes(const std::string& section, const Section& entries) {
  sections_[section] = entries;
  is_described_by_user_ = true;
  const std::string chip = section == "version" ? Text(section, "Short_SoC_version") : "";
  if (!chip.empty() && ascsim::Settings::FromEnvironment().Is("name-chips"))
    fmt::print(stderr, "{}{}\n", ascsim::op::kDescribesChip, chip);
}

std::string PlatFormInfos::Text(const std::string& section, const std::string& key) const {
  const auto entries = sections_.find(section);
  return entries != sections_.end() && entries->second.contains(key) ? entries->second.at(key) : "";
}

uint64_t PlatFormInfos::Number(const std::string& section, const std::string& key) const {
  return std::strtoull(Text(section, key).c_str(), nullptr, 10);
}

void PlatFormInfos::SetCoreNumByCoreType(const std::string& type) {
  const bool vector = type == "VectorCore" || type == "AIV" || type == "MIX_AIV" || type == "MIX_VECTOR_CORE";
  cores_ = GetCoreNumByType(vector ? "VectorCore" : "AiCore");
}

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  return Number("SoCInfo", type == "VectorCore" ? "vector_core_cnt" : "ai_core_cnt");
}

void PlatFormInfos::GetLocalMemSize(const LocalMemType& type, uint64_t& bytes) const {
  // In the order of LocalMemType.
  constexpr std::pair<const char*, const char*> kEntries[] = {
      {"AICoreSpec", "l0_a_size"}, {"AICoreSpec", "l0_b_size"}, {"AICoreSpec", "l0_c_size"}, {"AICoreSpec", "l1_size"},
      {"SoCInfo", "l2_size"},      {"AICoreSpec", "ub_size"},   {"SoCInfo", "memory_size"}};
  const auto index = static_cast<size_t>(type);
  bytes = index < std::size(kEntries) ? Number(kEntries[index].first, kEntries[index].second) : 0;
}

void PlatFormInfos::GetLocalMemBw(const LocalMemType& type, uint64_t& bytes_per_cycle) const {
  const char* key = type == LocalMemType::L2 ? "l2_rate" : type == LocalMemType::HBM ? "ddr_rate" : "";
  bytes_per_cycle = Number("AICoreMemoryRates", key);
}

}  // namespace fe

namespace platform_ascendc {

SocVersion PlatformAscendC::GetSocVersion() const {
  return static_cast<SocVersion>(ascsim::chips::PlatformVersionOf(platform_->Text("version", "Short_SoC_version")));
}

NpuArch PlatformAscendC::GetCurNpuArch() const {
  const uint64_t number = platform_->Number("version", "NpuArch");
  return static_cast<NpuArch>(number != 0 ? number : 0xFFFF);
}

// A chip whose cores are not split has only one count.
uint32_t PlatformAscendC::CoreCount(const char* key) const {
  const bool is_split = platform_->Text("SoCInfo", "core_type_list") == "CubeCore,VectorCore";
  return platform_->Number("SoCInfo", is_split ? key : "ai_core_cnt");
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  constexpr uint32_t kOnOlderChips = 2 << 20;
  const uint64_t number = platform_->Number("version", "NpuArch");
  // Tests for earlier toolkits give only the family.
  const auto is_it = [&](const ascsim::Soc& soc) {
    return number != 0 ? soc.architecture->number == number
                       : soc.family == platform_->Text("version", "Short_SoC_version");
  };
  if (std::ranges::any_of(ascsim::KnownSocs(), is_it)) return ascsim::kSystemWorkspaceBytes;
  return number != 0 ? kOnOlderChips : UINT32_MAX;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const {
  if (type == CoreMemType::FB || type == CoreMemType::BT) {
    bytes = platform_->Number("AICoreSpec", type == CoreMemType::FB ? "fb0_size" : "bt_size");
    return;
  }
  platform_->GetLocalMemSize(static_cast<fe::LocalMemType>(type), bytes);
  const std::vector<ascsim::Soc>& known = ascsim::KnownSocs();
  const auto soc = std::ranges::find(known, platform_->Text("version", "Short_SoC_version"), &ascsim::Soc::family);
  if (soc != known.end() && (type == CoreMemType::UB || type == CoreMemType::L1))
    bytes -= soc->architecture->message_bytes;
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
    const ascsim::Soc& soc = soc_name != nullptr ? ascsim::FindSoc(soc_name) : ascsim::program::ProgramSoc();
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
