// A chip's description file, as plain structs.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace fe {

enum MemoryType { DDR, HBM };
enum L2Type { Cache, Buff };

// For each instruction, the types that it takes.
using IntrinsicTypes = std::map<std::string, std::vector<std::string>>;

struct StrInfo {
  std::string aic_version, ccec_aic_version, ccec_aiv_version, is_support_ai_cpu_compiler, short_soc_version;
};

struct SoCInfo {
  uint32_t ai_core_cnt = 0, vector_core_cnt = 0, ai_cpu_cnt = 0;
  MemoryType memory_type = DDR;
  uint64_t memory_size = 0;
  L2Type l2_type = Cache;
  uint64_t l2_size = 0;
  uint32_t l2PageNum = 0;
};

struct AiCoreSpec {
  double cube_freq;
  uint64_t cube_m_size, cube_n_size, cube_k_size, vec_calc_size, l0_a_size, l0_b_size, l0_c_size, l1_size, smask_buffer,
      ub_size, ubblock_size, ubbank_size, ubbank_num, ubburst_in_one_block, ubbank_group_num;
  uint8_t cube_vector_split, sparsity;
};

// In bytes per cycle.
struct AiCoreMemoryRates {
  double ddr_rate, ddr_read_rate, ddr_write_rate, l2_rate, l2_read_rate, l2_write_rate, l1_to_l0_a_rate,
      l1_to_l0_b_rate, l1_to_ub_rate, l0_c_to_ub_rate, ub_to_l2_rate, ub_to_ddr_rate, ub_to_l1_rate;
};

// The vendor's has more members. Code that reads one of those does not compile, rather than reading a wrong figure.
struct PlatformInfo {
  StrInfo str_info;
  SoCInfo soc_info;
  AiCoreSpec ai_core_spec{};
  AiCoreMemoryRates ai_core_memory_rates{};
  IntrinsicTypes ai_core_intrinsic_dtype_map;  // Only the Cube's instructions and the copies.
};

struct OptionalInfo {
  std::string soc_version;
  std::string core_type;
  uint32_t ai_core_num = 0;
  std::string l1_fusion_flag;
};

}  // namespace fe
