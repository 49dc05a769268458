// Writes one element of y, and says so.
#include "kernel_operator.h"
#include "op_kernel/math_util.h"

// An operator's kernel may call another.
__global__ __aicore__ void store(GM_ADDR y) { *(__gm__ float*)y = 1; }

extern "C" __global__ __aicore__ void utilities(GM_ADDR sizes, GM_ADDR y, GM_ADDR shape, GM_ADDR workspace, GM_ADDR tiling)
{
    store(y);
    ((__gm__ uint64_t*)shape)[0] = 1;
    ((__gm__ uint64_t*)shape)[1] = Ops::Base::CeilDiv<uint64_t>(sizeof(DTYPE_SIZES), 8);
}
