// The queries that read a chip's description file.
#include <algorithm>
#include <sstream>

#include "ascsim/error.h"
#include "base/fail.h"
#include "chips/platform_file.h"
#include "host/op/host_call.h"

namespace fe {
namespace {

constexpr uint32_t kUnknownChip = 0xFFFFFFFF;
constexpr const char* kInstructionSection = "AICoreintrinsicDtypeMap";

// Whether the modelled file lists every instruction of this one's kind, so that its absence means something.
bool IsListedKind(std::string_view instruction) {
  constexpr std::string_view kKinds[] = {"Intrinsic_mmad", "Intrinsic_matmul_", "Intrinsic_conv_",
                                         "Intrinsic_data_move_", "Intrinsic_fix_pipe_l"};
  return std::ranges::any_of(kKinds, [&](std::string_view kind) { return instruction.starts_with(kind); });
}

PlatformInfo PlainInfoOf(const ascsim::Soc& soc) {
  auto file = ascsim::chips::PlatformFileOf(soc);
  const auto from = [&](const char* section) {
    return [&entries = file[section]](const char* key) { return std::stoull(entries.at(key)); };
  };
  const auto chip = from("SoCInfo");
  const auto core = from("AICoreSpec");
  const auto rate = [rates = from("AICoreMemoryRates")](const char* key) { return static_cast<double>(rates(key)); };
  auto& version = file["version"];

  PlatformInfo info;
  info.str_info = {version["AIC_version"], version["CCEC_AIC_version"], version["CCEC_AIV_version"],
                   version["Compiler_aicpu_support_os"], soc.family};
  info.soc_info = {.ai_core_cnt = soc.cube_cores,
                   .vector_core_cnt = soc.vector_cores,
                   .ai_cpu_cnt = static_cast<uint32_t>(chip("ai_cpu_cnt")),
                   .memory_size = soc.gm_bytes,
                   .l2_size = soc.l2_bytes,
                   .l2PageNum = static_cast<uint32_t>(chip("l2PageNum"))};
  info.ai_core_spec = {static_cast<double>(core("cube_freq")),
                       core("cube_m_size"),
                       core("cube_n_size"),
                       core("cube_k_size"),
                       core("vec_calc_size"),
                       core("l0_a_size"),
                       core("l0_b_size"),
                       core("l0_c_size"),
                       core("l1_size"),
                       core("smask_buffer"),
                       core("ub_size"),
                       core("ubblock_size"),
                       core("ubbank_size"),
                       core("ubbank_num"),
                       core("ubburst_in_one_block"),
                       core("ubbank_group_num"),
                       file["SoCInfo"]["cube_vector_combine"] == "split",
                       static_cast<uint8_t>(core("sparsity"))};
  info.ai_core_memory_rates = {rate("ddr_rate"),        rate("ddr_read_rate"),   rate("ddr_write_rate"),
                               rate("l2_rate"),         rate("l2_read_rate"),    rate("l2_write_rate"),
                               rate("l1_to_l0_a_rate"), rate("l1_to_l0_b_rate"), rate("l1_to_ub_rate"),
                               rate("l0_c_to_ub_rate"), rate("ub_to_l2_rate"),   rate("ub_to_ddr_rate"),
                               rate("ub_to_l1_rate")};
  for (const auto& [name, types] : file[kInstructionSection]) {
    std::istringstream list(types);
    for (std::string type; std::getline(list, type, ',');) info.ai_core_intrinsic_dtype_map[name].push_back(type);
  }
  return info;
}

const ascsim::Soc* SocOrNull(const std::string& name) {
  try {
    return &ascsim::FindSoc(name);
  } catch (const ascsim::Error&) {
    return nullptr;
  }
}

uint32_t Describe(const ascsim::Soc* soc, PlatformInfo& info, OptionalInfo& options) {
  if (soc == nullptr) return kUnknownChip;
  info = PlainInfoOf(*soc);
  options.soc_version = soc->name;
  options.ai_core_num = soc->cube_cores;
  return 0;
}

uint32_t Describe(const ascsim::Soc* soc, PlatFormInfos& infos, OptionalInfos& options) {
  if (soc == nullptr) return kUnknownChip;
  infos = PlatFormInfos(*soc, true);
  options.SetSocVersion(soc->name);
  options.SetAICoreNum(soc->cube_cores);
  return 0;
}

}  // namespace

bool PlatFormInfos::GetPlatformRes(const std::string& section, Section& entries) const {
  entries = sections_.contains(section) ? sections_.at(section) : Section();
  return !entries.empty();
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
  Section entries;
  GetPlatformRes(section, entries);
  if (const auto found = entries.find(key); found != entries.end()) {
    value = found->second;
    return true;
  }
  if (is_described_by_user_) return false;
  if (section.ends_with("intrinsicDtypeMap") && !(section == kInstructionSection && IsListedKind(key)))
    ascsim::Fail("the entry {} of the platform's section {} is not modelled", key, section);
  return false;
}

PlatformInfoManager& PlatformInfoManager::Instance() {
  static PlatformInfoManager manager;
  return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfo(const std::string& chip, PlatformInfo& info, OptionalInfo& options) {
  if (!platform_info_map_.contains(chip)) return Describe(SocOrNull(chip), info, options);
  info = platform_info_map_.at(chip);
  options = options_;
  return 0;
}

uint32_t PlatformInfoManager::GetPlatformInfos(const std::string& chip, PlatFormInfos& infos, OptionalInfos& options) {
  return Describe(SocOrNull(chip), infos, options);
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& options) {
  const std::string& chosen = options_.soc_version;
  return GetPlatformInfo(platform_info_map_.contains(chosen) ? chosen : PlatFormInfos().soc().name, info, options);
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatFormInfos& infos, OptionalInfos& options) {
  return Describe(&PlatFormInfos().soc(), infos, options);
}

}  // namespace fe
