#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t TILE = 4096;

// y = round(x * scale), with ties to even, within -127 and 127. The chip gets to int8 only by way of half.
extern "C" __global__ __aicore__ void quantise(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    uint32_t first = GetBlockIdx() * data.perCore;
    uint32_t share = data.total - first < data.perCore ? data.total - first : data.perCore;
    GlobalTensor<float> xGm;
    GlobalTensor<int8_t> yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x + first);
    yGm.SetGlobalBuffer((__gm__ int8_t*)y + first);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> halfBuffer;
    pipe.InitBuffer(in, 2, TILE * sizeof(float));
    pipe.InitBuffer(out, 2, TILE);
    pipe.InitBuffer(halfBuffer, TILE * sizeof(half));
    LocalTensor<half> halves = halfBuffer.Get<half>();

    for (uint32_t done = 0; done < share; done += TILE) {
        uint32_t length = share - done < TILE ? share - done : TILE;
        LocalTensor<float> values = in.AllocTensor<float>();
        DataCopyPad(values, xGm[done], DataCopyExtParams{1, length * 4, 0, 0, 0}, {false, 0, 0, 0});
        in.EnQue(values);
        values = in.DeQue<float>();
        Muls(values, values, data.scale, length);
        Cast(values, values, RoundMode::CAST_RINT, length);
        Mins(values, values, 127.0f, length);
        Maxs(values, values, -127.0f, length);
        Cast(halves, values, RoundMode::CAST_NONE, length);
        in.FreeTensor(values);

        LocalTensor<int8_t> result = out.AllocTensor<int8_t>();
        Cast(result, halves, RoundMode::CAST_NONE, length);
        out.EnQue(result);
        result = out.DeQue<int8_t>();
        DataCopyPad(yGm[done], result, DataCopyExtParams{1, length, 0, 0, 0});
        out.FreeTensor(result);
    }
}
