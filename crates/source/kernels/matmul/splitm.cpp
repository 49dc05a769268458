#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "core_tile.h"

using namespace AscendC;

// Both vector cores of a group share A and B. C comes to UB in rows that are padded to 32 bytes.
using AType = MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_A, TRANS_A, LayoutMode::NONE, true>;
using BType = MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_B, TRANS_B, LayoutMode::NONE, true>;
using CType = MatmulType<TPosition::VECIN, CubeFormat::ND_ALIGN, float>;
using BiasType = MatmulType<TPosition::GM, CubeFormat::ND, float>;
using NoCallBack = MatmulCallBackFunc<nullptr, nullptr, nullptr>;

// The cube core computes a base block, and each of its two vector cores stores half of it.
extern "C" __global__ __mix__(1, 2) void matmul_custom(
    GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, GM_ADDR workspace, GM_ADDR tilingGm) //@bias
    GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR workspace, GM_ADDR tilingGm) //@!bias
{
    REGISTER_TILING_DEFAULT(MatmulTilingData);
    GET_TILING_DATA(tilingData, tilingGm);
    TCubeTiling& tiling = tilingData.cube;
    TPipe pipe;
    Matmul<AType, BType, CType, BiasType, CFG_NORM, NoCallBack, Impl::Detail::SplitMMatmulPolicy> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);

    GlobalTensor<DTYPE_A> aGm;
    GlobalTensor<DTYPE_B> bGm;
    GlobalTensor<DTYPE_C> cGm;
    aGm.SetGlobalBuffer((__gm__ DTYPE_A*)a);
    bGm.SetGlobalBuffer((__gm__ DTYPE_B*)b);
    cGm.SetGlobalBuffer((__gm__ DTYPE_C*)c);
    GlobalTensor<@SUM@> biasGm; //@bias
    biasGm.SetGlobalBuffer((__gm__ @SUM@*)bias); //@bias
    TQue<TPosition::VECIN, 1> vecin;
    TQue<TPosition::VECOUT, 1> vecout;
    uint32_t halfBlock = tiling.baseM / 2 * tiling.baseN;
    pipe.InitBuffer(vecin, 1, halfBlock * sizeof(float));
    pipe.InitBuffer(vecout, 1, halfBlock * sizeof(float));

    // GetBlockIdx() counts vector cores here, and there are two in each group.
    CoreTile tile = FindTile(tiling, GetBlockIdx() / 2);
    mm.SetTensorA(aGm[tile.offsetA], TRANS_A);
    mm.SetTensorB(bGm[tile.offsetB], TRANS_B);
    mm.SetBias(biasGm[tile.offsetBias]); //@bias
    mm.SetTail(tile.rows, tile.columns);

    // This order is Iterate's only while iterateOrder is 0 and stepN is 1.
    for (int32_t left = 0; left < tile.columns; left += tiling.baseN) {
        for (int32_t top = 0; top < tile.rows; top += tiling.baseM) {
            mm.Iterate();
            LocalTensor<float> received = vecin.AllocTensor<float>();
            mm.GetTensorC(received, 0, true);
            vecin.EnQue(received);

            received = vecin.DeQue<float>();
            LocalTensor<float> result = vecout.AllocTensor<float>();
            DataCopy(result, received, halfBlock);
            vecout.EnQue(result);
            vecin.FreeTensor(received);

            // V0 has the upper rows, and the odd one.
            result = vecout.DeQue<float>();
            int32_t rows = tile.rows - top < tiling.baseM ? tile.rows - top : tiling.baseM;
            int32_t columns = tile.columns - left < tiling.baseN ? tile.columns - left : tiling.baseN;
            int32_t upperRows = (rows + 1) / 2;
            int32_t firstRow = top + GetSubBlockIdx() * upperRows;
            uint16_t ownRows = GetSubBlockIdx() == 0 ? upperRows : rows - upperRows;
            if (ownRows > 0) {
                uint32_t rowBytes = columns * sizeof(float);
                uint32_t gapBytes = (tiling.N - columns) * sizeof(float);
                DataCopyExtParams bursts{ownRows, rowBytes, 0, gapBytes, 0};
                DataCopyPad(cGm[tile.offsetC + (uint64_t)firstRow * tiling.N + left], result, bursts);
            }
            vecout.FreeTensor(result);
        }
    }
    mm.End();
}
