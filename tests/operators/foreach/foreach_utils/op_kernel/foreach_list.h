// Reads a list of tensors from its bytes.
#pragma once
#include "kernel_operator.h"

template <class T>
__aicore__ inline __gm__ T* TensorOf(GM_ADDR list, uint32_t index)
{
    __gm__ uint64_t* words = (__gm__ uint64_t*)list;
    return (__gm__ T*)words[words[0] / 8 + index];
}

__aicore__ inline uint32_t CountOf(GM_ADDR list, uint32_t index)
{
    __gm__ uint64_t* head = (__gm__ uint64_t*)list + 1;
    while (*head >> 32 != index) head += 1 + (uint32_t)*head;
    uint32_t count = 1;
    for (uint32_t axis = 0; axis < (uint32_t)*head; axis++) count *= head[1 + axis];
    return count;
}
