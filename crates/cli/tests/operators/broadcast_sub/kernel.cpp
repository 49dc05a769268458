#include "kernel_operator.h"

using namespace AscendC;
using T = DTYPE_X;

// z = x - y, where y is one row. A tile of y stays in UB while a core goes down its rows.
extern "C" __global__ __aicore__ void broadcast_sub(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    GlobalTensor<T> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ T*)x);
    yGm.SetGlobalBuffer((__gm__ T*)y);
    zGm.SetGlobalBuffer((__gm__ T*)z);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, 2, data.tileLength * sizeof(T));
    pipe.InitBuffer(yQueue, 1, data.tileLength * sizeof(T));
    pipe.InitBuffer(zQueue, 2, data.tileLength * sizeof(T));
    DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};

    for (uint32_t tile = 0; tile < data.tileCount; tile++) {
        uint32_t column = tile * data.tileLength;
        uint32_t length = tile + 1 < data.tileCount ? data.tileLength : data.columns - column;
        DataCopyExtParams burst{1, static_cast<uint32_t>(length * sizeof(T)), 0, 0, 0};
        LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
        DataCopyPad(yLocal, yGm[column], burst, noPadding);
        yQueue.EnQue(yLocal);
        yLocal = yQueue.DeQue<T>();
        for (uint32_t row = GetBlockIdx(); row < data.rows; row += GetBlockNum()) {
            LocalTensor<T> xLocal = xQueue.AllocTensor<T>();
            DataCopyPad(xLocal, xGm[row * data.columns + column], burst, noPadding);
            xQueue.EnQue(xLocal);
            xLocal = xQueue.DeQue<T>();
            LocalTensor<T> zLocal = zQueue.AllocTensor<T>();
            Sub(zLocal, xLocal, yLocal, length);
            xQueue.FreeTensor(xLocal);
            zQueue.EnQue(zLocal);
            zLocal = zQueue.DeQue<T>();
            DataCopyPad(zGm[row * data.columns + column], zLocal, burst);
            zQueue.FreeTensor(zLocal);
        }
        yQueue.FreeTensor(yLocal);
    }
}
