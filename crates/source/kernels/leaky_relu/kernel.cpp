#include "kernel_operator.h"

using namespace AscendC;

// The cores take the tiles in turn. DataCopyPad moves a short last tile exactly.
extern "C" __global__ __aicore__ void leaky_relu_custom(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    GlobalTensor<DTYPE_X> xGm;
    GlobalTensor<DTYPE_Y> yGm;
    xGm.SetGlobalBuffer((__gm__ DTYPE_X*)x, data.totalLength);
    yGm.SetGlobalBuffer((__gm__ DTYPE_Y*)y, data.totalLength);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
    pipe.InitBuffer(inQueue, 2, data.tileLength * sizeof(DTYPE_X));
    pipe.InitBuffer(outQueue, 2, data.tileLength * sizeof(DTYPE_Y));

    uint64_t stride = GetBlockNum() * data.tileLength;
    for (uint64_t offset = GetBlockIdx() * data.tileLength; offset < data.totalLength; offset += stride) {
        uint32_t left = data.totalLength - offset;
        uint32_t length = left < data.tileLength ? left : data.tileLength;
        DataCopyExtParams burst{1, static_cast<uint32_t>(length * sizeof(DTYPE_X)), 0, 0, 0};

        LocalTensor<DTYPE_X> xLocal = inQueue.AllocTensor<DTYPE_X>();
        DataCopyPad(xLocal, xGm[offset], burst, DataCopyPadExtParams<DTYPE_X>{false, 0, 0, 0});
        inQueue.EnQue(xLocal);

        xLocal = inQueue.DeQue<DTYPE_X>();
        LocalTensor<DTYPE_Y> yLocal = outQueue.AllocTensor<DTYPE_Y>();
        LeakyRelu(yLocal, xLocal, static_cast<DTYPE_X>(data.slope), length);
        outQueue.EnQue(yLocal);
        inQueue.FreeTensor(xLocal);

        yLocal = outQueue.DeQue<DTYPE_Y>();
        DataCopyPad(yGm[offset], yLocal, burst);
        outQueue.FreeTensor(yLocal);
    }
}
