#include "isa/type_set.h"

#include <bit>

#include "ascsim/dtype.h"
#include "base/fail.h"

namespace ascsim::isa {

std::vector<DType> TypeSet::Members() const {
  std::vector<DType> types;
  for (uint64_t rest = bits_; rest != 0; rest &= rest - 1) types.push_back(static_cast<DType>(std::countr_zero(rest)));
  return types;
}

std::string TypeSet::Names() const {
  std::vector<std::string_view> names;
  for (const DType type : Members()) names.push_back(KernelName(type));
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace ascsim::isa
