// A list of tensors in GM, as a DYNAMIC operand is passed (Huawei's page on ListTensorDesc). In words of 64
// bits it has the offset of its pointers in bytes; for each tensor its rank, an index in the upper half, and
// its extents; and the pointers.

namespace AscendC {
template <class T>
struct TensorDesc {
    T* __data = nullptr;
    uint64_t* __shape = nullptr;
    uint32_t __rank = 0, __index = 0;
    __aicore__ void SetShapeAddr(uint64_t* shape) { __shape = shape; }
    __aicore__ uint64_t GetDim() { return __rank; }
    __aicore__ uint64_t GetIndex() { return __index; }
    __aicore__ uint64_t GetShape(uint32_t axis) { return __shape[axis]; }
    __aicore__ T* GetDataPtr() { return __data; }
    // The library gives the tensor its bytes for a size.
    __aicore__ GlobalTensor<T> GetDataObj() {
        uint32_t bytes = sizeof(T);
        for (uint32_t axis = 0; axis < __rank; axis++) bytes *= __shape[axis];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(__data, bytes);
        return tensor;
    }
};

struct ListTensorDesc {
    const uint64_t *__shapes = nullptr, *__pointers = nullptr;
    uint32_t __rank = 0, __count = 0;
    __aicore__ ListTensorDesc() {}
    __aicore__ ListTensorDesc(void* list, uint32_t length = UINT32_MAX, uint32_t shapeSize = UINT32_MAX) {
        Init(list);
    }
    // All tensors are taken to have the first one's rank. Its index is the list's length, or else 0.
    __aicore__ void Init(void* list, uint32_t length = UINT32_MAX, uint32_t shapeSize = UINT32_MAX) {
        const uint64_t* words = (const uint64_t*)list;
        __shapes = words + 1;
        __pointers = words + words[0] / 8;
        __rank = __shapes[0];
        __count = __shapes[0] >> 32;
        if (__count == 0) __count = (__pointers[-1 - (int64_t)max(__rank, 1U)] >> 32) + 1;
    }
    __aicore__ uint32_t GetSize() { return __count; }
    template <class T>
    __aicore__ __InGm<T>* GetDataPtr(uint32_t index) {
        return (T*)__pointers[index];
    }
    template <class T>
    __aicore__ void GetDesc(TensorDesc<T>& desc, uint32_t index) {
        desc.__data = GetDataPtr<T>(index);
        desc.__rank = __rank;
        desc.__index = index;
        for (uint32_t axis = 0; axis < __rank; axis++)
            desc.__shape[axis] = __shapes[index * (1 + __rank) + 1 + axis];
    }
};
}
