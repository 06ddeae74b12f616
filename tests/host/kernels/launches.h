#pragma once

template <class T, int kStep>
__global__ __vector__ void fill(__gm__ T* y, T first) {
  __ubuf__ T staged[8], spare[2][8];
  static_assert(sizeof(spare) == 16 * sizeof(T));
  staged[0] = first + kStep * ascsim::ThisCore().block;
  y[16 * ascsim::ThisCore().block] = staged[0];
}

template <class T>
void LaunchFill(T* y, T first, aclrtStream stream) {
  fill<T, (4 >> 1)>
      <<<2, nullptr,
         stream>>>(y, first++);
}
