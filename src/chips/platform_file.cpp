#include "chips/platform_file.h"

#include <algorithm>
#include <initializer_list>

#include "chips/library.h"
#include "tiling/platform/platform_ascendc.h"

namespace ascsim::chips {
namespace {

using PlatformFile = std::map<std::string, PlatformSection>;

void AddInstructions(PlatformFile& file, std::initializer_list<const char*> names, const char* types) {
  for (const char* name : names) file["AICoreintrinsicDtypeMap"][std::string("Intrinsic_") + name] = types;
}

void AddCompilerNames(PlatformFile& file, const std::string& core) {
  PlatformSection& version = file["version"];
  version["AIC_version"] = "AIC-C-" + core;
  version["CCEC_AIC_version"] = version["CCEC_CUBE_version"] = "dav-c" + core + "-cube";
  version["CCEC_AIV_version"] = version["CCEC_VECTOR_version"] = "dav-c" + core + "-vec";
}

// The rates are in bytes per cycle.
void AddRates(PlatformFile& file, std::initializer_list<int> rates) {
  const int* rate = rates.begin();
  for (const char* name : {"ddr", "ddr_read", "ddr_write", "l2", "l2_read", "l2_write", "l1_to_l0_a", "l1_to_l0_b",
                           "l1_to_ub", "l0_c_to_ub", "ub_to_l2", "ub_to_ddr", "ub_to_l1"}) {
    file["AICoreMemoryRates"][std::string(name) + "_rate"] = std::to_string(*rate++);
  }
}

constexpr const char* kPlainCopyTypes = "u8,s8,f16,u16,s16,f32,s32,u32";
constexpr const char* kCopyTypesWithBfloat = "u8,s8,f16,bf16,u16,s16,f32,s32,u32";

void DescribeA2(PlatformFile& file, const std::string& chip) {
  const bool fast = chip == "Ascend910B1" || chip == "Ascend910_9391" || chip == "Ascend910_9392";
  const bool slow = chip == "Ascend910B4" || chip == "Ascend910_9362";
  file["AICoreSpec"].insert({{"cube_freq", fast ? "1850" : (slow ? "1500" : "1800")},
                             {"ubbank_num", "64"},
                             {"ubbank_group_num", "16"},
                             {"fb0_size", "2048"},
                             {"sparsity", "1"}});
  AddCompilerNames(file, "220");
  AddRates(file, {32, 32, 32, 110, 110, 86, 512, 256, 128, 256, 64, 64, 128});
  AddInstructions(file, {"mmad"},
                  "u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8,h322f32,"
                  "f32f32f32,f322f32");
  AddInstructions(file, {"data_move_out2l1", "data_move_l12l0a", "data_move_l12l0b", "data_move_l12bt"},
                  kPlainCopyTypes);
  AddInstructions(file, {"data_move_out2l1_nd2nz"}, kCopyTypesWithBfloat);
}

// The figures of the Ascend950PR_9589, which has as many cores as the simulated chip.
void Describe950(PlatformFile& file) {
  file["AICoreSpec"].insert({{"cube_freq", "1650"},
                             {"ubbank_num", "16"},
                             {"ubbank_group_num", "8"},
                             {"fb0_size", "4096"},
                             {"sparsity", "0"},
                             {"vector_reg_width", "256"}});
  AddCompilerNames(file, "310");
  AddRates(file, {31, 31, 31, 100, 100, 100, 256, 256, 128, 128, 128, 128, 128});
  AddInstructions(file, {"mmad"},
                  "s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,"
                  "e4m3e4m3,e4m3e5m2,e5m2e4m3,e5m2e5m2");
  AddInstructions(file, {"mmad_sp"}, "s8");
  AddInstructions(
      file,
      {"data_move_out2l1", "data_move_l12l0a", "data_move_l12l0b", "data_move_out2l1_nd2nz", "data_move_out2l1_dn2nz"},
      "hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32");
  AddInstructions(file, {"data_move_ub2l1", "data_move_l12bt"}, kCopyTypesWithBfloat);
  AddInstructions(file, {"data_move_l12ub", "data_move_ub2out", "data_move_out2ub", "data_move_ub2ub"},
                  kPlainCopyTypes);
  AddInstructions(file, {"data_move_gather"}, "uint8,int8,uint16,int16,float16,int32,float32,uint32,uint64,int64");
  AddInstructions(file, {"fix_pipe_l0c2ub"}, "f32,s32,f16");
}

}  // namespace

int PlatformVersionOf(std::string_view family) {
  using enum platform_ascendc::SocVersion;
  // Atlas A3 reports the version of Atlas A2.
  constexpr std::pair<std::string_view, platform_ascendc::SocVersion> kFamilies[] = {{"AS31XM1", AS31XM1},
                                                                                     {"Ascend031", ASCEND031},
                                                                                     {"Ascend035", ASCEND035},
                                                                                     {"Ascend310", ASCEND310},
                                                                                     {"Ascend310B", ASCEND310B},
                                                                                     {"Ascend310P", ASCEND310P},
                                                                                     {"Ascend350", ASCEND350},
                                                                                     {"Ascend610", ASCEND610},
                                                                                     {"Ascend610Lite", ASCEND610Lite},
                                                                                     {"Ascend910", ASCEND910},
                                                                                     {"Ascend910B", ASCEND910B},
                                                                                     {"Ascend910_93", ASCEND910B},
                                                                                     {"Ascend950", ASCEND950},
                                                                                     {"BS9SX1A", BS9SX1A},
                                                                                     {"BS9SX2A", BS9SX2A},
                                                                                     {"Hi3796CV300CS", HI3796CV300CS},
                                                                                     {"Hi3796CV300ES", HI3796CV300ES},
                                                                                     {"Kirin9030", KIRIN9030},
                                                                                     {"KirinX90", KIRINX90},
                                                                                     {"MC32DM11A", MC32DM11A},
                                                                                     {"MC61AM21A", MC61AM21A},
                                                                                     {"MC62", MC62},
                                                                                     {"SD3403", SD3403}};
  const auto* found = std::ranges::find(kFamilies, family, [](const auto& row) { return row.first; });
  return static_cast<int>(found != std::end(kFamilies) ? found->second : RESERVED_VERSION);
}

std::map<std::string, PlatformSection> PlatformFileOf(const Soc& soc) {
  const auto bytes = [&](Space space) { return std::to_string(OfferedBytes(soc, space)); };
  PlatformFile file;
  file["version"] = {{"SoC_version", soc.name},
                     {"Short_SoC_version", soc.family},
                     {"NpuArch", std::to_string(soc.architecture->number)},
                     {"Compiler_aicpu_support_os", "true"}};
  file["SoCInfo"] = {{"ai_core_cnt", std::to_string(soc.cube_cores)},
                     {"cube_core_cnt", std::to_string(soc.cube_cores)},
                     {"vector_core_cnt", std::to_string(soc.vector_cores)},
                     {"ai_cpu_cnt", "6"},
                     {"memory_size", std::to_string(soc.gm_bytes)},
                     {"l2_size", std::to_string(soc.l2_bytes)},
                     {"l2_type", "0"},
                     {"l2PageNum", "64"},
                     {"core_type_list", "CubeCore,VectorCore"},
                     {"cube_vector_combine", "split"},
                     {"support_bf16", "1"},
                     {"support_inf_nan", "1"}};
  file["AICoreSpec"] = {{"ub_size", bytes(Space::kUb)},
                        {"l1_size", bytes(Space::kL1)},
                        {"l0_a_size", bytes(Space::kL0A)},
                        {"l0_b_size", bytes(Space::kL0B)},
                        {"l0_c_size", bytes(Space::kL0C)},
                        {"bt_size", bytes(Space::kBiasTable)},
                        {"cube_m_size", "16"},
                        {"cube_n_size", "16"},
                        {"cube_k_size", "16"},
                        {"vec_calc_size", "128"},
                        {"smask_buffer", "0"},
                        {"ubblock_size", "32"},
                        {"ubbank_size", "4096"},
                        {"ubburst_in_one_block", "32"},
                        {"support_fixpipe", "1"}};
  AddInstructions(file,
                  {"data_move_out2l0a", "data_move_out2l0b", "data_move_l12out", "data_move_transpose_l12l0a",
                   "data_move_transpose_l12l0b", "fix_pipe_l12fb"},
                  kPlainCopyTypes);
  AddInstructions(file, {"data_move_pad"}, "uint8,int8,uint16,int16,float16,int32,float32,uint32,bfloat16");
  AddInstructions(file, {"fix_pipe_l0c2l1", "fix_pipe_l0c2out"}, "f32,s32,f16");
  if (soc.architecture->number == 2201) DescribeA2(file, soc.name);
  if (soc.architecture->number == 3510) Describe950(file);
  return file;
}

}  // namespace ascsim::chips
