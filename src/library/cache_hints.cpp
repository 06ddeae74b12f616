// Hints for L2, which change no result and so concern only timing.
#include "basic/tensor.h"
#include "observers/timing/recorder.h"

namespace ascsim {

void facade::HintL2(uintptr_t origin, bool of_reads, bool of_writes, bool bypasses) {
  if (timing::Recorder* recorder = timing::Recorder::Current())
    recorder->SetCacheHint(origin, of_reads, of_writes, bypasses);
}

void facade::HintL2OfNextCopy(bool bypasses) {
  if (timing::Recorder* recorder = timing::Recorder::Current()) recorder->SetCacheHintOfNextCopy(bypasses);
}

}  // namespace ascsim
