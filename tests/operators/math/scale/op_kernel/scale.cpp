#include "../inc/times.h"

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR mask, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    AscendC::TPipe pipe;
    int64_t start = AscendC::GetBlockIdx() * data.share;
#if ORIG_DTYPE_X != DT_HIFLOAT8
    if (TILING_KEY_LIST(1, 2)) {
        Times(pipe, (__gm__ DTYPE_X*)x + start, (__gm__ DTYPE_Y*)y + start, data.share, data.factor);
    }
#endif
}
