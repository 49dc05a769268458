#include "kernel_operator.h"
#include "add_custom_tiling.h"

using namespace AscendC;

constexpr int32_t QUEUE_DEPTH = @DEPTH@;

template <typename T>
class KernelAdd {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, GM_ADDR z, const AddTilingData& tiling, TPipe* pipe)
    {
        uint64_t block = GetBlockIdx();
        uint64_t formers = block < tiling.formerNum ? block : tiling.formerNum;
        uint64_t start = formers * tiling.formerLength + (block - formers) * tiling.tailLength;
        blockLength = block < tiling.formerNum ? tiling.formerLength : tiling.tailLength;
        // DataCopyPad can stop at the tensor's very end. //@pad
        uint64_t left = start < tiling.totalLength ? tiling.totalLength - start : 0; //@pad
        blockLength = left < blockLength ? left : blockLength; //@pad
        tileLength = tiling.tileLength;
        tileCount = tileLength == 0 ? 0 : (blockLength + tileLength - 1) / tileLength; //@!tileNum
        tileCount = tileLength == 0 ? 0 : tiling.tileNum * tiling.bufferNum; //@tileNum
        if (tileCount == 0) {
            return;
        }

        xGm.SetGlobalBuffer((__gm__ T*)x + start, blockLength);
        yGm.SetGlobalBuffer((__gm__ T*)y + start, blockLength);
        zGm.SetGlobalBuffer((__gm__ T*)z + start, blockLength);
        pipe->InitBuffer(inQueueX, tiling.bufferNum, tileLength * sizeof(T));
        pipe->InitBuffer(inQueueY, tiling.bufferNum, tileLength * sizeof(T));
        pipe->InitBuffer(outQueueZ, tiling.bufferNum, tileLength * sizeof(T));
    }

    __aicore__ inline void Process()
    {
        for (uint64_t progress = 0; progress < tileCount; progress++) {
            uint64_t left = blockLength - progress * tileLength; //@!tileNum
            uint32_t length = left < tileLength ? left : tileLength; //@!tileNum
            uint32_t length = tileLength; //@tileNum
            uint64_t offset = progress * tileLength; //@!current
            uint64_t offset = progress * length; //@current
            CopyIn(offset, length);
            Compute(length);
            CopyOut(offset, length);
        }
    }

private:
    __aicore__ inline void CopyIn(uint64_t offset, uint32_t length)
    {
        LocalTensor<T> xLocal = inQueueX.AllocTensor<T>();
        LocalTensor<T> yLocal = inQueueY.AllocTensor<T>();
        DataCopy(xLocal, xGm[offset], length); //@!pad
        DataCopy(yLocal, yGm[offset], length); //@!pad
        DataCopyExtParams burst{1, static_cast<uint32_t>(length * sizeof(T)), 0, 0, 0}; //@pad
        DataCopyPadExtParams<T> padding{false, 0, 0, 0}; //@pad
        DataCopyPad(xLocal, xGm[offset], burst, padding); //@pad
        DataCopyPad(yLocal, yGm[offset], burst, padding); //@pad
        inQueueX.EnQue(xLocal);
        inQueueY.EnQue(yLocal);
    }

    __aicore__ inline void Compute(uint32_t length)
    {
        LocalTensor<T> xLocal = inQueueX.DeQue<T>();
        LocalTensor<T> yLocal = inQueueY.DeQue<T>();
        LocalTensor<T> zLocal = outQueueZ.AllocTensor<T>();
        Add(zLocal, xLocal, yLocal, length);
        outQueueZ.EnQue(zLocal);
        inQueueX.FreeTensor(xLocal);
        inQueueY.FreeTensor(yLocal);
    }

    __aicore__ inline void CopyOut(uint64_t offset, uint32_t length)
    {
        LocalTensor<T> zLocal = outQueueZ.DeQue<T>();
        DataCopy(zGm[offset], zLocal, length); //@!pad
        DataCopyExtParams burst{1, static_cast<uint32_t>(length * sizeof(T)), 0, 0, 0}; //@pad
        DataCopyPad(zGm[offset], zLocal, burst); //@pad
        outQueueZ.FreeTensor(zLocal);
    }

    TQue<TPosition::VECIN, QUEUE_DEPTH> inQueueX, inQueueY;
    TQue<TPosition::VECOUT, QUEUE_DEPTH> outQueueZ;
    GlobalTensor<T> xGm, yGm, zGm;
    uint64_t blockLength;
    uint64_t tileLength;
    uint64_t tileCount;
};

extern "C" __global__ __vector__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(AddTilingData);
    GET_TILING_DATA(tilingData, tiling);
    TPipe pipe;
    KernelAdd<DTYPE_X> op;
    op.Init(x, y, z, tilingData, &pipe);
    op.Process();
}
