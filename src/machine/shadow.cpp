#include "machine/shadow.h"

#include <algorithm>
#include <cstring>

namespace ascsim {
namespace {

// A written value may have a byte that equals the poison, so bytes are judged in words of this size.
constexpr uint64_t kJudgedBytes = 8;

// Reading all of a longer run would touch every page of a lazily mapped tensor. Its beginning speaks for it.
constexpr uint64_t kLongestSearchedRun = 256 << 20;
constexpr uint64_t kSampleBytes = 64 << 10;

bool IsPoison(uint64_t address, uint64_t count) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(address);
  return bytes[0] == kPoisonByte && std::memcmp(bytes, bytes + 1, count - 1) == 0;
}

}  // namespace

void Shadow::AdoptWithin(ByteRange unwritten) {
  const uint64_t first = memory_.begin + unwritten.begin;
  if (IsPoison(first, unwritten.size() > kLongestSearchedRun ? kSampleBytes : unwritten.size())) return;
  uint64_t written_from = unwritten.begin;
  for (uint64_t at = unwritten.begin; at < unwritten.end;) {
    const uint64_t next = std::min(unwritten.end, (at / kJudgedBytes + 1) * kJudgedBytes);
    if (IsPoison(memory_.begin + at, next - at)) {
      defined_.Add({written_from, at});
      written_from = next;
    }
    at = next;
  }
  defined_.Add({written_from, unwritten.end});
}

void Shadow::AdoptRawWrites(ByteRange range) {
  const ByteRange words = {range.begin / kJudgedBytes * kJudgedBytes,
                           (range.end + kJudgedBytes - 1) / kJudgedBytes * kJudgedBytes};
  defined_.ForEachRun(Offsets(words), false, [&](ByteRange undefined) {
    tainted_.ForEachRun(undefined, false, [&](ByteRange unwritten) { AdoptWithin(unwritten); });
  });
}

void Shadow::Append(const ByteSet& set, bool member, ByteRange offsets, std::vector<ByteRange>& runs) const {
  set.ForEachRun(offsets, member, [&](ByteRange run) {
    runs.push_back({memory_.begin + run.begin, memory_.begin + run.end});
  });
}

void Shadow::AppendUndefined(ByteRange range, std::vector<ByteRange>& runs) {
  if (IsDefined(range)) return;
  AdoptRawWrites(range);
  AppendUndefinedAsIs(range, runs);
}

void Shadow::AppendUndefinedAsIs(ByteRange range, std::vector<ByteRange>& runs) const {
  Append(defined_, false, Offsets(range), runs);
}

void Shadow::AppendUnwritten(ByteRange range, std::vector<ByteRange>& runs) {
  AdoptRawWrites(range);
  AppendUntouched(range, runs);
}

void Shadow::AppendUntouched(ByteRange range, std::vector<ByteRange>& runs) const {
  defined_.ForEachRun(Offsets(range), false, [&](ByteRange undefined) { Append(tainted_, false, undefined, runs); });
}

void Shadow::AppendTainted(ByteRange range, std::vector<ByteRange>& runs) const {
  Append(tainted_, true, Offsets(range), runs);
}

void Shadow::AppendDefined(ByteRange range, std::vector<ByteRange>& runs) const {
  Append(defined_, true, Offsets(range), runs);
}

}  // namespace ascsim
