// The chip, as the vendor's runtime describes it.
#pragma once

#include <cstdint>
#include <string>

#include "platform/soc_spec.h"

namespace ascsim {
struct Soc;
}

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  explicit PlatFormInfos(const ascsim::Soc& soc, bool counts_cubes = false) : soc_(&soc), counts_cubes_(counts_cubes) {}

  const ascsim::Soc& soc() const { return *soc_; }
  // The blocks that can run at once: the cube cores for an operator that uses them, and otherwise the vector cores.
  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumByType(const std::string& type) const;
  void GetLocalMemSize(const LocalMemType& type, uint64_t& bytes) const;

  // One entry of the chip's description file; false if it is not among those modelled.
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
    return GetPlatformRes(section, key, value);
  }

 private:
  const ascsim::Soc* soc_;
  bool counts_cubes_;
};

}  // namespace fe
