// Printing tensors from a kernel, and the marks for Huawei's profiler.

namespace AscendC {
// It can read any of the core's memories, which a kernel's own scalar code cannot.
template <class T>
__aicore__ void __dump(const T* first, uint32_t label, uint32_t count, uint32_t columns = 0) {
    Hardware memory = GetPhyType((TPosition)__position_of(first));
    if (memory != Hardware::GM && __core_type() == (memory == Hardware::UB ? AIC : AIV)) return;
    __pipe_barrier(PIPE_ALL);
    printf("DumpTensor: desc=%u\n[", label);
    for (uint32_t i = 0; i < count; i++) {
        printf(i == 0 ? "" : columns > 0 && i % columns == 0 ? ",\n " : ", ");
        __Moved<T> value = ReadGmByPassDCache((__Moved<T>*)first + i);
        printf(std::is_integral_v<__Moved<T>> ? "%ld" : "%f", value);
    }
    printf("]\n");
}
#define __DUMP(Tensor) \
    template <class T> \
    __aicore__ void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count) { \
        __dump(tensor.__address, label, count); \
    } \
    template <class T> \
    __aicore__ void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, \
                               const ShapeInfo& info) { \
        __dump(tensor.__address, label, count, info.shapeDim > 1 ? info.shape[info.shapeDim - 1] : 0); \
    } \
    template <class T> \
    __aicore__ void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t first, \
                                    uint32_t count) { \
        __dump(tensor.__address + first, label, count); \
    }
__DUMP(LocalTensor)
__DUMP(GlobalTensor)

__aicore__ void PrintTimeStamp(uint32_t label) {
    printf("desc_id is %u, timestamp is %ld\n", label, GetSystemCycle());
}
__aicore__ void MetricsProfStart() {}
__aicore__ void MetricsProfStop() {}
}

#define __DUMP_MEMORY(name) \
    template <class T> \
    __aicore__ void name(T* first, uint32_t label, uint32_t count) { \
        AscendC::__dump(first, label, count); \
    }
__DUMP_MEMORY(asc_dump)
__DUMP_MEMORY(asc_dump_gm)
__DUMP_MEMORY(asc_dump_ubuf)
__DUMP_MEMORY(asc_dump_l1buf)
__DUMP_MEMORY(asc_dump_cbuf)
