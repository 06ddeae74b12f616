#include "library/pointers/packed_arguments.h"

#include "machine/core.h"
#include "pointers/calls.h"

namespace ascsim::pointers {
namespace {

struct PackedArguments {
  const uint64_t* words = nullptr;
};

}  // namespace

void ShowPackedArguments(const std::vector<uint64_t>& words) {
  if (!words.empty()) Core::Current().State<PackedArguments>().words = words.data();
}

uint64_t PackedArgumentsAddress(Site site) {
  // The device's runtime gives a mixed kernel hidden arguments as well.
  const KernelType type = ThisCore().kernel_type;
  if (type != KernelType::kVector && type != KernelType::kCube)
    FailUnsupported("get_para_base in a mixed kernel", site);
  const uint64_t* words = Core::Current().State<PackedArguments>().words;
  if (words == nullptr)
    FailUnsupported("get_para_base outside an operator, or a case that passes only addresses,", site);
  return reinterpret_cast<uintptr_t>(words);
}

}  // namespace ascsim::pointers
