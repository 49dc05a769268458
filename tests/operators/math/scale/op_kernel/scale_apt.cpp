#include "../inc/times.h"
#include "arch35/scale_key.h"

template <int FACTOR, bool IS_NEGATED>
__global__ __aicore__ void scale(GM_ADDR x, GM_ADDR mask, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_NONE_TILING;
    GET_TILING_DATA_PTR_WITH_STRUCT(ScaleTilingData, data, tiling);
    AscendC::TPipe pipe;
    Times(pipe, (__gm__ DTYPE_X*)x, (__gm__ DTYPE_Y*)y, data->count, IS_NEGATED ? -FACTOR : FACTOR);
}
