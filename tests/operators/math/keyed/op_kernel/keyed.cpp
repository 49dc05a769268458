#include "kernel_operator.h"
#include "keyed_tiling.h"

extern "C" __global__ __aicore__ void keyed(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ShortTiling);
    REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR >= 10", LongTiling);
    GET_TILING_DATA(data, tiling);
#if TILING_KEY_VAR >= 10
    GET_TILING_DATA_PTR_WITH_STRUCT(LongTiling, inGm, tiling);
    COPY_TILING_WITH_STRUCT(Pair, inGm->pair, pair);
    COPY_TILING_WITH_ARRAY(int32_t, 2, inGm->more, more);
    *(__gm__ float*)y = data.pair.ones + 10 * pair->tens + 100 * (*more)[0] + 1000 * (*more)[1];
#else
    *(__gm__ float*)y = data.value;
#endif
}
