// ROWS rows of C = A x B on a cube core, with no Matmul object: GM -> L1 -> L0A and L0B -> L0C -> GM.
// On the chip a matrix lies as fractals of 16 x 16. The Steps tab draws them.
#pragma once
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint16_t SIDE = 16;
constexpr uint32_t FRACTAL = SIDE * SIDE;
constexpr uint16_t ROWS = 48;
constexpr uint16_t N = 64;
// How much of K one Mmad takes.
constexpr uint16_t DEPTH = 32;

class RowProduct {
public:
    __aicore__ inline RowProduct(TPipe& pipe, __gm__ half* a, __gm__ half* b, uint16_t k) : k(k)
    {
        aGm.SetGlobalBuffer(a);
        bGm.SetGlobalBuffer(b);
        pipe.InitBuffer(aInL1, 2, ROWS * DEPTH * sizeof(half));
        pipe.InitBuffer(bInL1, 2, DEPTH * N * sizeof(half));
        pipe.InitBuffer(aInL0, 2, ROWS * DEPTH * sizeof(half));
        pipe.InitBuffer(bInL0, 2, DEPTH * N * sizeof(half));
        pipe.InitBuffer(sums, 1, ROWS * N * sizeof(float));
    }

    __aicore__ inline void WriteTo(const GlobalTensor<float>& cGm)
    {
        LocalTensor<float> c = sums.AllocTensor<float>();
        for (uint32_t done = 0; done < k; done += DEPTH) {
            uint16_t depth = k - done < DEPTH ? k - done : DEPTH;
            uint8_t depthFractals = (depth + SIDE - 1) / SIDE;
            CopyIn(done, depth);
            LoadA(depthFractals);
            LoadB(depthFractals);
            Multiply(c, depth, done == 0);
        }
        sums.EnQue(c);
        c = sums.DeQue<float>();
        FixpipeParamsV220 rows;
        rows.mSize = ROWS;
        rows.nSize = N;
        rows.srcStride = ROWS;
        rows.dstStride = N;
        Fixpipe(cGm, c, rows);
        sums.FreeTensor(c);
    }

private:
    // Rows in GM become NZ in L1: the fractals of one column follow one another.
    __aicore__ inline void CopyIn(uint32_t done, uint16_t depth)
    {
        LocalTensor<half> a = aInL1.AllocTensor<half>();
        DataCopy(a, aGm[done], Nd2NzParams{1, ROWS, depth, 0, k, ROWS, 1, 0});
        aInL1.EnQue(a);
        LocalTensor<half> b = bInL1.AllocTensor<half>();
        DataCopy(b, bGm[done * N], Nd2NzParams{1, depth, N, 0, N, DEPTH, 1, 0});
        bInL1.EnQue(b);
    }

    // L0A is ZZ: the fractals of one row follow one another.
    __aicore__ inline void LoadA(uint8_t depthFractals)
    {
        LocalTensor<half> from = aInL1.DeQue<half>();
        LocalTensor<half> to = aInL0.AllocTensor<half>();
        LoadData2DParams oneRow;
        oneRow.repeatTimes = depthFractals;
        oneRow.srcStride = ROWS / SIDE;
        for (uint32_t row = 0; row < ROWS / SIDE; row++) {
            LoadData(to[row * depthFractals * FRACTAL], from[row * FRACTAL], oneRow);
        }
        aInL0.EnQue(to);
        aInL1.FreeTensor(from);
    }

    // L0B is ZN: the same, with each fractal transposed.
    __aicore__ inline void LoadB(uint8_t depthFractals)
    {
        LocalTensor<half> from = bInL1.DeQue<half>();
        LocalTensor<half> to = bInL0.AllocTensor<half>();
        LoadData2DParams oneRow;
        oneRow.repeatTimes = N / SIDE;
        oneRow.srcStride = DEPTH / SIDE;
        oneRow.ifTranspose = true;
        for (uint32_t row = 0; row < depthFractals; row++) {
            LoadData(to[row * (N / SIDE) * FRACTAL], from[row * FRACTAL], oneRow);
        }
        bInL0.EnQue(to);
        bInL1.FreeTensor(from);
    }

    __aicore__ inline void Multiply(const LocalTensor<float>& c, uint16_t depth, bool isFirst)
    {
        LocalTensor<half> a = aInL0.DeQue<half>();
        LocalTensor<half> b = bInL0.DeQue<half>();
        MmadParams product;
        product.m = ROWS;
        product.n = N;
        product.k = depth;
        product.cmatrixInitVal = isFirst;
        Mmad(c, a, b, product);
        aInL0.FreeTensor(a);
        bInL0.FreeTensor(b);
    }

    uint16_t k;
    GlobalTensor<half> aGm, bGm;
    TQue<TPosition::A1, 1> aInL1;
    TQue<TPosition::B1, 1> bInL1;
    TQue<TPosition::A2, 1> aInL0;
    TQue<TPosition::B2, 1> bInL0;
    TQue<TPosition::CO1, 1> sums;
};
