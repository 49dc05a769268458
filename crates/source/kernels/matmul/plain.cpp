#define ASCENDC_CUBE_ONLY
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "core_tile.h"

using namespace AscendC;

using AType = MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_A, TRANS_A>;
using BType = MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_B, TRANS_B>;
using CType = MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_C>;
using BiasType = MatmulType<TPosition::GM, CubeFormat::ND, @SUM@>;

// The cube cores take the tiles of C in turn, and store each straight into GM.
extern "C" __global__ __cube__ void matmul_custom(
    GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, GM_ADDR workspace, GM_ADDR tilingGm) //@bias
    GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR workspace, GM_ADDR tilingGm) //@!bias
{
    REGISTER_TILING_DEFAULT(MatmulTilingData);
    GET_TILING_DATA(tilingData, tilingGm);
    TCubeTiling& tiling = tilingData.cube;
    int32_t tileCount = Parts(tiling.M, tiling.singleCoreM) * Parts(tiling.N, tiling.singleCoreN);
    if (GetBlockIdx() >= tileCount) {
        return;
    }
    TPipe pipe;
    Matmul<AType, BType, CType, BiasType, @CONFIG@> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);

    GlobalTensor<DTYPE_A> aGm;
    GlobalTensor<DTYPE_B> bGm;
    GlobalTensor<DTYPE_C> cGm;
    aGm.SetGlobalBuffer((__gm__ DTYPE_A*)a);
    bGm.SetGlobalBuffer((__gm__ DTYPE_B*)b);
    cGm.SetGlobalBuffer((__gm__ DTYPE_C*)c);
    GlobalTensor<@SUM@> biasGm; //@bias
    biasGm.SetGlobalBuffer((__gm__ @SUM@*)bias); //@bias

    for (int32_t index = GetBlockIdx(); index < tileCount; index += GetBlockNum()) {
        CoreTile tile = FindTile(tiling, index);
        mm.SetTensorA(aGm[tile.offsetA], TRANS_A);
        mm.SetTensorB(bGm[tile.offsetB], TRANS_B);
        mm.SetBias(biasGm[tile.offsetBias]); //@bias
        // SetTail lasts until the next one, so a full tile after a short one needs it too.
        mm.SetTail(tile.rows, tile.columns);
        mm.IterateAll(cGm[tile.offsetC]);
    }
    mm.End();
}
