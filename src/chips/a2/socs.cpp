#include "chips/a2/a2.h"

namespace ascsim::chips::a2 {
namespace {

struct Series {
  const char* family;
  const char* config_name;
};

constexpr Series kAtlasA2 = {"Ascend910B", "ascend910b"};
constexpr Series kAtlasA3 = {"Ascend910_93", "ascend910_93"};

Soc Chip(const char* name, Series series, uint32_t cube_cores, const char* assumptions) {
  return {.name = name,
          .family = series.family,
          .config_name = series.config_name,
          .cube_cores = cube_cores,
          .vector_cores = 2 * cube_cores,
          .memory_bytes = {0, 192 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 128 * kKiB, kKiB, 7 * kKiB, kKiB,
                           kLibraryScratchBytes},
          .l2_bytes = uint64_t{192} << 20,
          .gm_bytes = uint64_t{64} << 30,
          .assumptions = assumptions};
}

}  // namespace

CoreDesign Design() {
  constexpr const char* kSizes = "L2 and GM";
  constexpr const char* kCoresAndSizes = "the cores, L2 and GM";
  return {{.title = "A2, A3",
           .number = 2201,
           .target = "dav-2201",
           .macros = MacrosOf(2201, 220),
           .scalar_unit =
               {.has_double = false, .casts_unsigned = false, .converts_bfloat16 = false, .computes_half = false},
           .foreign_marks = {"arch20", "arch35", "arch38", "_regbase.", "_apt."},
           .message_bytes = 256},
          Instructions(),
          VendorLibrary(),
          Timing(),
          {
              Chip("Ascend910B1", kAtlasA2, 24, ""),
              Chip("Ascend910B2", kAtlasA2, 24, kSizes),
              Chip("Ascend910B3", kAtlasA2, 20, kSizes),
              Chip("Ascend910B4", kAtlasA2, 20, kSizes),
              Chip("Ascend910_9391", kAtlasA3, 24, kCoresAndSizes),
              Chip("Ascend910_9392", kAtlasA3, 24, kCoresAndSizes),
              Chip("Ascend910_9381", kAtlasA3, 24, kCoresAndSizes),
              Chip("Ascend910_9382", kAtlasA3, 24, kSizes),
              Chip("Ascend910_9372", kAtlasA3, 20, kCoresAndSizes),
              Chip("Ascend910_9362", kAtlasA3, 20, kCoresAndSizes),
          },
          {{"A2", "Ascend910B1"}, {"A3", "Ascend910_9391"}}};
}

}  // namespace ascsim::chips::a2
