#include "kernel_operator.h"

using namespace AscendC;
using T = DTYPE_X;

// The cores take the rows in turn, and compute in the tensors' own type.
extern "C" __global__ __aicore__ void softmax(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    constexpr uint32_t PER_BLOCK = 32 / sizeof(T);
    uint32_t columns = data.columns;
    uint32_t padded = (columns + PER_BLOCK - 1) / PER_BLOCK * PER_BLOCK;
    GlobalTensor<T> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ T*)x);
    yGm.SetGlobalBuffer((__gm__ T*)y);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> workBuffer, scalarBuffer;
    pipe.InitBuffer(in, 2, padded * sizeof(T));
    pipe.InitBuffer(out, 2, padded * sizeof(T));
    pipe.InitBuffer(workBuffer, padded * sizeof(T));
    pipe.InitBuffer(scalarBuffer, 32);
    LocalTensor<T> work = workBuffer.Get<T>();
    LocalTensor<T> scalar = scalarBuffer.Get<T>();
    DataCopyExtParams burst{1, static_cast<uint32_t>(columns * sizeof(T)), 0, 0, 0};
    DataCopyPadExtParams<T> zeros{true, 0, static_cast<uint8_t>(padded - columns), 0};

    for (uint32_t row = GetBlockIdx(); row < data.rows; row += GetBlockNum()) {
        LocalTensor<T> values = in.AllocTensor<T>();
        DataCopyPad(values, xGm[row * columns], burst, zeros);
        in.EnQue(values);
        values = in.DeQue<T>();

        ReduceMax(scalar, values, work, columns);
        float largest = static_cast<float>(scalar.GetValue(0));
        Adds(values, values, static_cast<T>(-largest), padded);
        Exp(values, values, padded);
        ReduceSum(scalar, values, work, columns);
        float sum = static_cast<float>(scalar.GetValue(0));

        LocalTensor<T> result = out.AllocTensor<T>();
        Muls(result, values, static_cast<T>(1.0f / sum), columns);
        in.FreeTensor(values);
        out.EnQue(result);
        result = out.DeQue<T>();
        DataCopyPad(yGm[row * columns], result, burst);
        out.FreeTensor(result);
    }
}
