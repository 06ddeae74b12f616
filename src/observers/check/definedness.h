// Follows undefined bytes through the instructions of one core. They are reported here if a scalar load meets them, and
// by outputs.h if they reach an output.
#pragma once

#include <deque>

#include "machine/access_log.h"
#include "machine/core.h"
#include "machine/shadow.h"

namespace ascsim::check {

class Definedness final : public DefinedBytes {
 public:
  explicit Definedness(Core& core) : core_(core) {}

  void Follow(const isa::Plan& plan) {
    bool settled = true;
    for (const isa::Access& access : plan.accesses) settled &= IsKnownDefined(access);
    for (const isa::Transfer& transfer : plan.transfers) settled &= transfer.kind != isa::Transfer::Kind::kGarbage;
    if (!settled) Update(plan);
  }

  // For local bytes. `parts`, if there are any, are all that counts of the extent, from the operand's address.
  [[gnu::always_inline]] bool IsDefined(const Operand& operand, ByteRange extent,
                                        std::span<const isa::Access> parts = {}) {
    return isa::Contains(KnownDefined(operand), extent) || LookUp(operand, extent, parts);
  }
  ByteRange DefinedInGm(const isa::Access& access);  // Some defined bytes, as a rule around those of the access.
  void OnStore(const isa::Access& store, Site site) {
    if (!IsKnownDefined(store)) Define(store, site);
  }

  ByteRange DefinedFrom(Space space, uintptr_t address, uintptr_t limit) override;
  void Define(Space space, ByteRange bytes) override;
  void Spoil(const isa::Plan& plan, std::vector<ByteRange> results) override;

  // Some local bytes that are all defined, as a rule around those of the access.
  ByteRange& KnownDefined(const isa::Access& access) { return KnownDefined(*access.operand); }

  // For operator(), once it is known whether the kernel wrote through the reference.
  void OnReference(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp);

  // A parcel's undefined bytes travel with it.
  void OnSend(Parcel& parcel);
  void OnArrival(const Parcel& parcel);

 private:
  // The instruction with which some undefined values began.
  struct Origin {
    Site site;
    Opcode opcode;
    bool writes_garbage;  // Or else it reads bytes that were never written.
  };

  struct UndefinedInParcel {
    std::vector<ByteRange> offsets;
    Origin origin;
  };

  bool IsKnownDefined(const isa::Access& access) {
    if (access.allocation == nullptr) return isa::Contains(KnownDefined(access), access.extent);
    const GmShadow& shadow = access.allocation->shadow();
    return shadow.complete.load(std::memory_order_relaxed) && isa::Contains(shadow.range, access.extent);
  }

  // Calls work(shadow), unless the access has none.
  template <typename Work>
  void WithShadow(const isa::Access& access, Work&& work);

  Shadow& ShadowOf(Space space);
  ByteRange& KnownDefined(const Operand& operand) { return known_[operand.owner % known_.size()]; }
  [[gnu::noinline]] bool LookUp(const Operand& operand, ByteRange extent, std::span<const isa::Access> parts);
  void Update(const isa::Plan& plan);
  void FindUndefined(const isa::Access& access);
  void Define(const isa::Access& access, Site site);
  void Taint(const isa::Access& access, const Origin& origin);
  void RememberDefined(const isa::Access& access);
  std::optional<Origin> OriginOfUndefined(const isa::Access& access, uint64_t address);
  void ReportLoad(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp);

  Core& core_;
  std::array<ByteRange, 32> known_{};  // Local bytes that are defined, by a hash of the operand's owner.
  std::array<std::optional<Shadow>, kSpaceCount> shadows_;
  std::vector<ByteRange> undefined_;
  std::vector<ByteRange> tainted_;
  std::deque<std::pair<ByteRange, Origin>> origins_;  // Of the latest taints, newest first.
};

}  // namespace ascsim::check
