#ifndef ADD_CUSTOM_TILING_H
#define ADD_CUSTOM_TILING_H

#include <cstdint>

// Lengths are in elements. The first formerNum blocks take formerLength, and the others tailLength.
struct AddTilingData {
    uint32_t totalLength;
    uint32_t formerNum;
    uint32_t formerLength;
    uint32_t tailLength;
    uint32_t tileLength;
    uint32_t bufferNum;
    uint32_t tileNum; //@tileNum
};

#endif
