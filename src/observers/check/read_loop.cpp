#include "observers/check/read_loop.h"

#include <algorithm>

#include "observers/check/scalar_cache.h"

namespace ascsim::check {
namespace {

constexpr size_t kMostReadsInALoop = 4096;

}  // namespace

std::vector<ByteRange> ReadLoop::Read::Awaited() const {
  std::vector<ByteRange> runs = examined;
  if (runs.empty()) bytes.ForEachRun([&](ByteRange part) { runs.push_back(part); });
  return runs;
}

ReadLoop::Key ReadLoop::KeyFor(const isa::Access& access, Site site) {
  return {access.extent.begin, access.extent.end, site.line(), reinterpret_cast<uintptr_t>(site.file())};
}

ReadLoop::Read* ReadLoop::Repeat(const isa::Access& access, const Stamp& stamp) {
  const auto entry = reads_.find(KeyFor(access, stamp.site));
  if (entry == reads_.end()) return nullptr;
  Read& read = entry->second;
  read.stamp = stamp;
  if (read.run != run_) {
    read.run = run_;
    read.count = 0;
    read.is_flushed = false;
    read.examined.clear();
  }
  if (++read.count == 2) body_.push_back(&read);
  ++repeats_;
  return &read;
}

void ReadLoop::Add(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp) {
  reads_.size() < kMostReadsInALoop ? Restart() : Clear();
  Read& read = reads_[KeyFor(access, stamp.site)] = {stamp, StridedSet(access), access.allocation, run_, 1};
  for (const isa::Transfer& move : plan.transfers) {
    if (move.kind != isa::Transfer::Kind::kMove || &plan.accesses[move.src] != &access) continue;
    const isa::Access& destination = plan.accesses[move.dst];
    if (access.region.rank == 0 && destination.region.rank == 0) read.landing = destination.extent;
  }
}

void ReadLoop::OnLocalRead(ByteRange bytes) {
  for (Read* read : body_) {
    if (!isa::Overlap(read->landing, bytes)) continue;
    const ByteRange part = isa::Intersection(read->landing, bytes);
    const uint64_t first = read->bytes.begin + (part.begin - read->landing.begin);
    const ByteRange source = {first, first + part.size()};
    if (std::ranges::find(read->examined, source) == read->examined.end()) read->examined.push_back(source);
  }
}

void ReadLoop::OnFlush(const ScalarInstruction& flush) {
  for (Read* read : body_) read->is_flushed |= ScalarCache::Drops(flush, read->bytes.begin);
}

void ReadLoop::Restart() {
  ++run_;
  repeats_ = 0;
  body_.clear();
}

void ReadLoop::Clear() {
  Restart();
  reads_.clear();
}

}  // namespace ascsim::check
