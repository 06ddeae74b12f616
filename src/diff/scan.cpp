#include "diff/scan.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <thread>

#include "numerics/elements.h"

namespace ascsim::diff {
namespace {

constexpr uint64_t kChunkBytes = uint64_t{2} << 20;
constexpr uint64_t kBlockBytes = 256;

std::vector<ByteRange> MergedWithin(std::vector<ByteRange> ranges, uint64_t size) {
  std::ranges::sort(ranges, {}, &ByteRange::begin);
  std::vector<ByteRange> merged;
  for (ByteRange range : ranges) {
    range.end = std::min(range.end, size);
    if (range.begin >= range.end) continue;
    if (merged.empty() || merged.back().end < range.begin) merged.push_back(range);
    merged.back().end = std::max(merged.back().end, range.end);
  }
  return merged;
}

// Both are sorted and disjoint, and so is the result.
std::vector<ByteRange> Without(const std::vector<ByteRange>& ranges, const std::vector<ByteRange>& holes) {
  std::vector<ByteRange> rest;
  auto hole = holes.begin();
  for (ByteRange range : ranges) {
    for (; hole != holes.end() && hole->begin < range.end; ++hole) {
      if (hole->begin > range.begin) rest.push_back({range.begin, hole->begin});
      range.begin = std::max(range.begin, hole->end);
      if (hole->end > range.end) break;
    }
    if (range.begin < range.end) rest.push_back(range);
  }
  return rest;
}

}  // namespace

Coverage::Coverage(const Tensor& tensor, const std::vector<ByteRange>& padding,
                   const std::vector<ByteRange>& undefined) {
  const uint64_t width = BitWidth(tensor.dtype());
  const auto floor = [&](uint64_t byte) { return byte * 8 / width; };
  const auto ceil = [&](uint64_t byte) { return (byte * 8 + width - 1) / width; };

  // An element is padding only as a whole, and undefined by any of its bytes. `skipped` counts elements.
  std::vector<ByteRange> skipped;
  const std::vector<ByteRange> padded = MergedWithin(padding, tensor.byte_size());
  for (const ByteRange& range : padded) {
    padding_bytes += range.size();
    skipped.push_back({ceil(range.begin), floor(range.end)});
  }
  for (const ByteRange& range : Without(MergedWithin(undefined, tensor.byte_size()), padded)) {
    if (undefined_bytes == 0) first_undefined = floor(range.begin);
    undefined_bytes += range.size();
    skipped.push_back({floor(range.begin), ceil(range.end)});
  }
  for (const ByteRange& range : Without({{0, tensor.size()}}, MergedWithin(skipped, tensor.size()))) {
    ranges.push_back({range.begin, range.end});
    count += range.size();
  }
}

double TypicalMagnitude(const Tensor& tensor, const Coverage& coverage, uint64_t stride) {
  constexpr int kLowest = num::kDoubleFormat.lowest_exponent();
  std::vector<uint64_t> by_exponent(num::kDoubleFormat.bias - kLowest + 1);
  uint64_t count = 0;
  for (const PositionRange& range : coverage.ranges) {
    for (uint64_t i = range.begin; i < range.end; i += stride) {
      const double value = num::ToDouble(tensor.dtype(), tensor.Bits(i));
      if (value == 0 || !std::isfinite(value)) continue;
      ++by_exponent[std::ilogb(value) - kLowest];
      ++count;
    }
  }
  uint64_t below = 0;
  for (size_t i = 0; i < by_exponent.size() && count > 0; ++i) {
    below += by_exponent[i];
    if (2 * below >= count) return std::ldexp(1.0, static_cast<int>(i) + kLowest);
  }
  return 0;
}

DifferenceScan::DifferenceScan(const Tensor& expected, const Tensor& actual)
    : expected_(expected), actual_(actual), chunk_differs_((expected.byte_size() + kChunkBytes - 1) / kChunkBytes) {
  const uint64_t size = expected.byte_size();
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t chunk = next++; chunk < chunk_differs_.size(); chunk = next++) {
      const uint64_t at = chunk * kChunkBytes;
      chunk_differs_[chunk] =
          std::memcmp(expected.data() + at, actual.data() + at, std::min(kChunkBytes, size - at)) != 0;
    }
  };
  // A few threads fill the memory bus, and a thread pays for itself only over many chunks.
  constexpr size_t kMostThreads = 4;
  constexpr size_t kChunksPerThread = 16;
  const size_t threads =
      std::min({size_t{std::thread::hardware_concurrency()}, kMostThreads, chunk_differs_.size() / kChunksPerThread});
  std::vector<std::jthread> helpers;
  for (size_t i = 1; i < threads; ++i) helpers.emplace_back(work);
  work();
}

bool DifferenceScan::found_any() const { return std::ranges::count(chunk_differs_, 1) > 0; }

void DifferenceScan::ForEach(const Coverage& coverage,
                             const std::function<void(uint64_t, uint64_t, uint64_t)>& visit) const {
  const uint64_t per_block = kBlockBytes * 8 / BitWidth(expected_.dtype());
  const uint64_t per_chunk = kChunkBytes / kBlockBytes * per_block;
  const uint64_t size = expected_.byte_size();
  for (const PositionRange& range : coverage.ranges) {
    for (uint64_t position = range.begin; position < range.end;) {
      const uint64_t at = position / per_block * kBlockBytes;
      if (chunk_differs_[at / kChunkBytes] == 0) {
        position = (at / kChunkBytes + 1) * per_chunk;
        continue;
      }
      const uint64_t stop = std::min(range.end, (at / kBlockBytes + 1) * per_block);
      if (std::memcmp(expected_.data() + at, actual_.data() + at, std::min(kBlockBytes, size - at)) == 0)
        position = stop;
      for (; position < stop; ++position) {
        const uint64_t expected = expected_.Bits(position);
        const uint64_t actual = actual_.Bits(position);
        if (expected != actual) visit(position, expected, actual);
      }
    }
  }
}

}  // namespace ascsim::diff
