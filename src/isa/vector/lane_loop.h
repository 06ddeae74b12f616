// The calls of one vector loop that make up a lane-wise instruction, worked out once for its masks and strides.
#pragma once

#include "isa/vector/lanewise.h"
#include "numerics/repeat_loop.h"

namespace ascsim::isa {

class LaneLoop {
 public:
  LaneLoop() = default;
  // It serves every instruction of the plan's shape whose operands overlap as the plan's do.
  LaneLoop(const Plan& plan, num::WholeLoop loop);

  explicit operator bool() const { return kernel_.run != nullptr; }

  // How far past its active lanes each operand has to be in memory.
  uint32_t slack() const { return body_.repeats + tail_.repeats > 0 ? kRepeatBytes : 0; }

  void Run(const VectorInstruction& vector) const {
    const uint64_t scalar = takes_scalar_ ? vector.scalar : sources_ > 2 ? vector.src2.address : deq_scale_;
    if (unbroken_lanes_ > 0) {
      kernel_.run(BytesOf(vector.dst), sources_ > 0 ? BytesOf(vector.src0) : nullptr,
                  sources_ > 1 ? BytesOf(vector.src1) : nullptr, scalar, unbroken_lanes_);
    }
    if (body_.repeats > 0)
      body_.run(body_, BytesOf(vector.dst), {BytesOf(vector.src0), BytesOf(vector.src1), BytesOf(vector.src2)}, scalar);
    if (tail_.repeats > 0) RunTail(vector, scalar);
  }

 private:
  static uint8_t* BytesOf(const Operand& operand) { return reinterpret_cast<uint8_t*>(operand.address); }
  void RunTail(const VectorInstruction& vector, uint64_t scalar) const;

  num::Kernel kernel_;
  uint64_t unbroken_lanes_ = 0;  // Either these or the body come before the tail.
  uint64_t tail_repeat_ = 0;
  uint16_t deq_scale_ = 0;  // The loop of a cast takes it in place of a scalar.
  uint8_t sources_ = 0;
  bool takes_scalar_ = false;
  num::RepeatLoop body_;
  num::RepeatLoop tail_;
};

}  // namespace ascsim::isa
