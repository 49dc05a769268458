#include "../foreach_utils/foreach_list.h"
#include "../inc/times.h"

extern "C" __global__ __aicore__ void foreach_twice(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    AscendC::TPipe pipe;
    uint32_t index = AscendC::GetBlockIdx();
    Times(pipe, TensorOf<DTYPE_X>(x, index), TensorOf<DTYPE_Y>(y, index), CountOf(x, index), 2);
}
