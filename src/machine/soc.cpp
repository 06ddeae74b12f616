#include "ascsim/soc.h"

#include <strings.h>

#include <utility>

#include "base/fail.h"

namespace ascsim {
namespace {

constexpr uint32_t kKiB = 1024;
// Ten float copies of a UB full of halves. Only the pages that a call needs are ever touched.
constexpr uint32_t kLibraryScratchBytes = 4096 * kKiB;

Soc AtlasA2(std::string name, uint32_t cube_cores) {
  return {std::move(name),
          kArchitectureA2,
          cube_cores,
          2 * cube_cores,
          {0, 192 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 128 * kKiB, kKiB, 7 * kKiB, kKiB, kLibraryScratchBytes}};
}

Soc Ascend950() {
  return {
      "Ascend950",
      kArchitecture950,
      32,
      64,
      {0, 248 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 256 * kKiB, 4 * kKiB, 4 * kKiB, kKiB, kLibraryScratchBytes}};
}

constexpr std::pair<std::string_view, std::string_view> kSocFamilies[] = {
    {"Ascend910B", kDefaultSoc}, {"dav-2201", kDefaultSoc}, {"A2", kDefaultSoc}, {"dav-3510", "Ascend950"}};

bool SameName(std::string_view a, std::string_view b) {
  return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

const std::vector<Soc>& KnownSocs() {
  static const std::vector<Soc> socs = {AtlasA2("Ascend910B1", 24), AtlasA2("Ascend910B2", 24),
                                        AtlasA2("Ascend910B3", 20), AtlasA2("Ascend910B4", 20), Ascend950()};
  return socs;
}

const Soc& FindSoc(std::string_view name) {
  for (const auto& [family, chip] : kSocFamilies) {
    if (SameName(name, family)) name = chip;
  }
  std::vector<std::string_view> names;
  for (const Soc& soc : KnownSocs()) {
    if (SameName(name, soc.name)) return soc;
    names.push_back(soc.name);
  }
  Fail("unknown chip '{}'; the chips are {}", name, fmt::join(names, ", "));
}

}  // namespace ascsim
