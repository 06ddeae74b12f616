// The cores' steps, in a temporary file. Cores run one after another but are timed together, so all their steps must
// be kept, and memory must not grow with them.
#pragma once

#include <atomic>
#include <cstdio>
#include <memory>
#include <vector>

#include "observers/timing/step.h"

namespace ascsim::timing {

// Threads may use it at once. Each call throws Error if the host fails it, but for Write: no exception may pass through
// a kernel, so its failure is that of every later Read.
class Spool {
 public:
  static constexpr size_t kChunkBytes = 16 << 10;

  Spool();

  uint64_t Reserve() { return end_.fetch_add(kChunkBytes); }
  void Write(uint64_t chunk, const uint8_t* bytes, size_t size);
  void Read(uint64_t chunk, uint8_t* bytes) const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::atomic<uint64_t> end_ = 0;
  std::atomic<int> failure_ = 0;
};

// One core's steps, in chunks that each name the next.
struct Stream {
  uint64_t first_chunk = 0;
  uint64_t steps = 0;
};

// Loops repeat their steps. So the writer and the reader keep the same table of recent ones, and a step that is there
// takes two bytes and its value.
class StepWriter {
 public:
  explicit StepWriter(Spool& spool);

  void Write(const Step& step);
  Stream Finish();

 private:
  void Flush(uint64_t next_chunk);

  Spool& spool_;
  Stream stream_;
  uint64_t chunk_;
  std::vector<uint8_t> bytes_;
  size_t used_;
  std::vector<Step> recent_;
};

class StepReader {
 public:
  StepReader(const Spool& spool, Stream stream);

  bool empty() const { return left_ == 0; }
  // It lasts until the next call.
  const Step& Read();

 private:
  const Spool* spool_;
  uint64_t left_;
  uint64_t next_chunk_;
  std::vector<uint8_t> bytes_;
  size_t used_ = Spool::kChunkBytes;
  std::vector<Step> recent_;
};

}  // namespace ascsim::timing
