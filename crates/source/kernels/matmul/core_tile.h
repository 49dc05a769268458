#ifndef CORE_TILE_H
#define CORE_TILE_H

#include "kernel_operator.h"
#include "matmul_custom_tiling.h"

__aicore__ inline int32_t Parts(int32_t whole, int32_t part)
{
    return (whole + part - 1) / part;
}

// One core's tile of C. Offsets are in elements.
struct CoreTile {
    int32_t rows;
    int32_t columns;
    uint64_t offsetA;
    uint64_t offsetB;
    uint64_t offsetC;
    uint64_t offsetBias;
};

// Tiles are numbered down M first.
__aicore__ inline CoreTile FindTile(const TCubeTiling& tiling, int32_t index)
{
    int32_t tilesDown = Parts(tiling.M, tiling.singleCoreM);
    int64_t row = index % tilesDown * tiling.singleCoreM;
    int64_t column = index / tilesDown * tiling.singleCoreN;
    CoreTile tile;
    tile.rows = tiling.M - row < tiling.singleCoreM ? tiling.M - row : tiling.singleCoreM;
    tile.columns = tiling.N - column < tiling.singleCoreN ? tiling.N - column : tiling.singleCoreN;
    tile.offsetA = TRANS_A ? row : row * tiling.Ka;
    tile.offsetB = TRANS_B ? column * tiling.Kb : column;
    tile.offsetC = row * tiling.N + column;
    tile.offsetBias = column;
    return tile;
}

#endif
