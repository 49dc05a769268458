#include "kernel_operator.h"

using namespace AscendC;
using T = DTYPE_X;

template <typename U>
__aicore__ inline void Widen(const LocalTensor<float>& to, const LocalTensor<U>& from, uint32_t count)
{
    if constexpr (sizeof(U) == 2) {
        Cast(to, from, RoundMode::CAST_NONE, count);
    } else {
        Adds(to, from, 0.0f, count);
    }
}

template <typename U>
__aicore__ inline void Narrow(const LocalTensor<U>& to, const LocalTensor<float>& from, uint32_t count)
{
    if constexpr (sizeof(U) == 2) {
        Cast(to, from, RoundMode::CAST_RINT, count);
    } else {
        Adds(to, from, 0.0f, count);
    }
}

// A whole row lies in UB, and is computed in float.
extern "C" __global__ __aicore__ void rms_norm(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    uint32_t columns = data.columns;
    uint32_t padded = (columns + 15) / 16 * 16;
    GlobalTensor<T> xGm, gammaGm, yGm;
    xGm.SetGlobalBuffer((__gm__ T*)x);
    gammaGm.SetGlobalBuffer((__gm__ T*)gamma);
    yGm.SetGlobalBuffer((__gm__ T*)y);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> rowBuffer, gammaBuffer, squareBuffer, sumBuffer;
    pipe.InitBuffer(in, 1, padded * sizeof(T));
    pipe.InitBuffer(out, 1, padded * sizeof(T));
    pipe.InitBuffer(rowBuffer, padded * sizeof(float));
    pipe.InitBuffer(gammaBuffer, padded * sizeof(float));
    pipe.InitBuffer(squareBuffer, padded * sizeof(float));
    pipe.InitBuffer(sumBuffer, 32);
    LocalTensor<float> values = rowBuffer.Get<float>();
    LocalTensor<float> weights = gammaBuffer.Get<float>();
    LocalTensor<float> squares = squareBuffer.Get<float>();
    LocalTensor<float> sum = sumBuffer.Get<float>();
    DataCopyExtParams burst{1, static_cast<uint32_t>(columns * sizeof(T)), 0, 0, 0};
    DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};

    LocalTensor<T> local = in.AllocTensor<T>();
    DataCopyPad(local, gammaGm, burst, noPadding);
    in.EnQue(local);
    local = in.DeQue<T>();
    Widen(weights, local, columns);
    in.FreeTensor(local);

    uint32_t first = GetBlockIdx() * data.rowsPerCore;
    for (uint32_t row = first; row < first + data.rowsPerCore && row < data.rows; row++) {
        local = in.AllocTensor<T>();
        DataCopyPad(local, xGm[row * columns], burst, noPadding);
        in.EnQue(local);
        local = in.DeQue<T>();
        Widen(values, local, columns);
        Mul(squares, values, values, columns);
        in.FreeTensor(local);

        ReduceSum(sum, squares, squares, columns);
        float mean = sum.GetValue(0) / static_cast<int32_t>(columns);
        Muls(values, values, 1.0f / sqrt(mean + data.eps), columns);
        Mul(values, values, weights, columns);

        LocalTensor<T> result = out.AllocTensor<T>();
        Narrow(result, values, columns);
        out.EnQue(result);
        result = out.DeQue<T>();
        DataCopyPad(yGm[row * columns], result, burst);
        out.FreeTensor(result);
    }
}
