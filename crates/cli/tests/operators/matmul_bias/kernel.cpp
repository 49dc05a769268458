#define ASCENDC_CUBE_ONLY
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "tiling.h"

using namespace AscendC;
using Halves = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;

// c = a @ b + bias. Each cube core has one tile of c; they are numbered down M first.
extern "C" __global__ __cube__ void matmul_bias(
    GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, GM_ADDR workspace, GM_ADDR tilingGm)
{
    REGISTER_TILING_DEFAULT(MatmulBiasTilingData);
    GET_TILING_DATA(data, tilingGm);
    TCubeTiling& tiling = data.cube;
    int32_t tilesDown = (tiling.M + tiling.singleCoreM - 1) / tiling.singleCoreM;
    int32_t row = GetBlockIdx() % tilesDown * tiling.singleCoreM;
    int32_t column = GetBlockIdx() / tilesDown * tiling.singleCoreN;
    int32_t rows = tiling.M - row < tiling.singleCoreM ? tiling.M - row : tiling.singleCoreM;
    int32_t columns = tiling.N - column < tiling.singleCoreN ? tiling.N - column : tiling.singleCoreN;

    GlobalTensor<half> aGm, bGm;
    GlobalTensor<float> biasGm, cGm;
    aGm.SetGlobalBuffer((__gm__ half*)a);
    bGm.SetGlobalBuffer((__gm__ half*)b);
    biasGm.SetGlobalBuffer((__gm__ float*)bias);
    cGm.SetGlobalBuffer((__gm__ float*)c);

    TPipe pipe;
    Matmul<Halves, Halves, Floats, Floats> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    mm.SetTensorA(aGm[row * tiling.Ka]);
    mm.SetTensorB(bGm[column]);
    mm.SetBias(biasGm[column]);
    mm.SetTail(rows, columns);
    mm.IterateAll(cGm[row * tiling.N + column]);
    mm.End();
}
