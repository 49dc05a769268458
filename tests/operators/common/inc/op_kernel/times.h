// y = x * factor, for elements that fit UB at once.
#pragma once
#include "kernel_operator.h"

template <class T>
__aicore__ inline void Times(AscendC::TPipe& pipe, __gm__ T* x, __gm__ T* y, uint32_t count, float factor)
{
    using namespace AscendC;
    GlobalTensor<T> xGm, yGm;
    xGm.SetGlobalBuffer(x);
    yGm.SetGlobalBuffer(y);
    TBuf<> buffer;
    pipe.InitBuffer(buffer, count * sizeof(T));
    LocalTensor<T> local = buffer.Get<T>();
    DataCopy(local, xGm, count);
    PipeBarrier<PIPE_ALL>();
    Muls(local, local, (T)factor, count);
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, local, count);
}
