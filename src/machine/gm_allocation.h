#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "ascsim/global_memory.h"
#include "machine/mapping.h"
#include "machine/shadow.h"

namespace ascsim {

// The memory behind a GlobalBuffer.
class GmAllocation {
 public:
  // It starts out as a copy of `contents`, or poisoned if that is null.
  GmAllocation(std::string name, size_t bytes, BufferRole role, const void* contents);

  // Copies the bytes out, and gives their pages back to the host on the way.
  void Drain(uint8_t* to);

  const std::string& name() const { return name_; }
  BufferRole role() const { return role_; }
  uint8_t* data() const { return mapping_.data(); }
  size_t size() const { return size_; }
  std::thread::id creator() const { return creator_; }

  // Whether no other thread can be working on it. A case's allocations have roles, and are never shared.
  bool BelongsToThisThread() const;

  // These three are host addresses.
  ByteRange range() const { return {address(), address() + size_}; }
  ByteRange with_slack() const { return {address(), address() + size_ + kGmSlackBytes}; }
  ByteRange with_guards() const { return mapping_.with_guards(); }

  GmShadow& shadow() { return shadow_; }

 private:
  uintptr_t address() const { return reinterpret_cast<uintptr_t>(data()); }

  std::string name_;
  size_t size_;
  BufferRole role_;
  std::thread::id creator_ = std::this_thread::get_id();
  Mapping mapping_;
  GmShadow shadow_;
};

// The GM of one launch: the allocations that were alive when it began, and the constants of the kernel's binary.
class GmView {
 public:
  explicit GmView(const void* image);

  // The allocation at or near an address, or null.
  GmAllocation* Near(uintptr_t address) const;

  // The part of the binary that holds an address, or an empty range.
  ByteRange ConstantsAt(uintptr_t address) const;

  const std::vector<std::shared_ptr<GmAllocation>>& allocations() const { return allocations_; }

 private:
  std::vector<std::shared_ptr<GmAllocation>> allocations_;  // By address.
  std::vector<ByteRange> constants_;
};

}  // namespace ascsim
