#ifndef MATMUL_CUSTOM_TILING_H
#define MATMUL_CUSTOM_TILING_H

#include "kernel_tiling/kernel_tiling.h"

constexpr bool TRANS_A = @TRANS_A@;
constexpr bool TRANS_B = @TRANS_B@;

struct MatmulTilingData {
    TCubeTiling cube;
};

#endif
