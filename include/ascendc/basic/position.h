// Logical positions, and the memories and events that they stand for.
#pragma once

#include "ascsim/kernel/queues.h"

namespace AscendC {

// clang-format off
enum class TPosition : uint8_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, C2PIPE2GM,
  C2PIPE2LOCAL, MAX,
};
// clang-format on

using QuePosition = TPosition;

}  // namespace AscendC

namespace ascsim::facade {

using AscendC::TPosition;

constexpr Space SpaceOf(TPosition position) {
  switch (position) {
    case TPosition::GM:
    case TPosition::CO2: return Space::kGm;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::SPM:
    case TPosition::TSCM: return Space::kL1;
    case TPosition::A2: return Space::kL0A;
    case TPosition::B2: return Space::kL0B;
    case TPosition::C2: return Space::kBiasTable;
    case TPosition::CO1: return Space::kL0C;
    case TPosition::C2PIPE2GM:
    case TPosition::C2PIPE2LOCAL: return Space::kFixBuffer;
    default: return Space::kUb;
  }
}

// Where a TQue's data comes from, and where it goes.
constexpr TPosition QueueSource(TPosition position) {
  switch (SpaceOf(position)) {
    case Space::kL1: return TPosition::GM;
    case Space::kL0A:
    case Space::kL0B:
    case Space::kBiasTable:
    case Space::kFixBuffer: return TPosition::A1;
    default: return position == TPosition::VECIN ? TPosition::GM : position;
  }
}

constexpr TPosition QueueDestination(TPosition position) {
  return position == TPosition::VECOUT || position == TPosition::CO1 ? TPosition::GM : position;
}

// Which end of a queue holds its buffers.
constexpr TPosition BufferPosition(TPosition from, TPosition to) {
  return SpaceOf(to) == Space::kGm || SpaceOf(from) == Space::kL0C ? from : to;
}

// The pipe that fills a queue's buffers, and the pipe that uses them.
constexpr Event QueueEvent(TPosition from, TPosition to) {
  const Space source = SpaceOf(from);
  const Pipe filler = source == Space::kGm ? Pipe::kMte2 : source == Space::kL1 ? Pipe::kMte1 : Pipe::kMte3;
  if (source == Space::kL0C) return {Pipe::kMatrix, Pipe::kFixpipe};
  switch (SpaceOf(to)) {
    case Space::kGm: return {source == Space::kUb ? Pipe::kVector : Pipe::kMte2, Pipe::kMte3};
    case Space::kUb: return source == Space::kUb ? Event{Pipe::kMte2, Pipe::kMte3} : Event{filler, Pipe::kVector};
    case Space::kL1: return {filler, Pipe::kMte1};
    case Space::kFixBuffer: return {filler, Pipe::kFixpipe};
    default: return {filler, Pipe::kMatrix};
  }
}

}  // namespace ascsim::facade
