// The C API's setters for a cube core that all chips have.
#pragma once

#include "pointers/api_cube_configs.h"
#include "pointers/api_scalar.h"
#include "pointers/cube_intrinsics.h"

namespace ascsim::pointers {

inline void SetFeatureMap(const asc_l13d_fmatrix_config& map, AscendC::FmatrixMode side) {
  const uint8_t pads[] = {map.padding_left_size, map.padding_right_size, map.padding_top_size, map.padding_bottom_size};
  AscendC::SetFmatrix(map.l1_height, map.l1_width, pads, side);
}

}  // namespace ascsim::pointers

inline void asc_enable_hf32(ASCSIM_SITE) { AscendC::SetHF32Mode(true, site); }
inline void asc_set_fp32_mode(ASCSIM_SITE) { AscendC::SetHF32Mode(false, site); }
inline void asc_enable_hf32_trans(uint32_t mode, ASCSIM_SITE) { AscendC::SetHF32TransMode(mode != 0, site); }
inline void asc_set_mmad_direction_m(ASCSIM_SITE) { AscendC::SetMMLayoutTransform(false, site); }
inline void asc_set_mmad_direction_n(ASCSIM_SITE) { AscendC::SetMMLayoutTransform(true, site); }

inline void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config& map) {
  ascsim::pointers::SetFeatureMap(map, AscendC::FmatrixMode::FMATRIX_LEFT);
}
inline void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config& map) {
  ascsim::pointers::SetFeatureMap(map, AscendC::FmatrixMode::FMATRIX_RIGHT);
}
inline void asc_set_l13d_padding(ASCSIM_NUMBER value) { set_padding(value); }
inline void asc_set_l13d_rpt(const asc_load3d_v2_config& config) { set_l3d_rpt(config.config); }

inline void asc_set_l0c_copy_prequant(uint64_t word) { AscendC::SetFixpipePreQuantFlag(word); }

// `words` counts units of the Fixpipe buffer.
inline void asc_set_l0c2gm_config(uint64_t slopes, uint64_t words, bool clears_unit_flags, ASCSIM_SITE) {
  set_fpc(uint64_t{slopes != 0} | (words & 0xFF) << 8 | uint64_t{clears_unit_flags} << 63, site);
}

ASCSIM_NOT_MODELLED(void, asc_set_l0c2gm_lrelu_alpha, ASCSIM_NUMBER, ASCSIM_SITE)
