// TBufPool, which lays buffers out in a part of a TPipe's memory, and the tags that buffers can carry.

namespace AscendC {
struct __Pool {
    // That of a TBuf, which stands for the pool on the device.
    uint32_t __number;
    const char* __name;
    uint32_t __start = 0, __next = 0, __bytes = 0;
    // The library keeps the buffers in an array of bufIDSize.
    uint32_t __buffers = 0, __most_buffers = 0;
    __aicore__ void __Begin(uint32_t start, uint32_t bytes) {
        __start = __next = start;
        __bytes = AlignUp(bytes, 32);
    }
    __aicore__ uint32_t __Take(uint32_t count, uint32_t bytes) {
        uint32_t first = __next;
        __next += count * AlignUp(bytes, 32);
        if (__next - __start > __bytes) __report_pool_overflow(__name, __next - __start, __bytes);
        return first;
    }
    __aicore__ void Reset() {
        __reset_pool(__number);
        __Begin(0, 0);
        __buffers = 0;
    }
    __aicore__ bool InitBuffer(__Queue& queue, uint8_t count, uint32_t bytes) {
        __buffers += count;
        if (__buffers > __most_buffers) __fail("TBufPool: buffers <= bufIDSize");
        queue.__bytes = bytes;
        __init_pooled_buffer(__number, queue.__number, count, bytes, __Take(count, bytes));
        return true;
    }
    template <TPosition position>
    __aicore__ bool InitBuffer(TBuf<position>& buffer, uint32_t bytes) {
        return InitBuffer(buffer, 1, bytes);
    }
    __aicore__ bool InitBufPool(__Pool& pool, uint32_t bytes) {
        pool.__Begin(__Take(1, bytes), bytes);
        return true;
    }
    __aicore__ bool InitBufPool(__Pool& pool, uint32_t bytes, __Pool& shared) {
        if (bytes > shared.__bytes) __report_pool_overflow(shared.__name, bytes, shared.__bytes);
        pool.__Begin(shared.__start, shared.__bytes);
        return true;
    }
};

template <TPosition position, uint32_t bufIDSize = 4>
struct TBufPool : __Pool {
    static_assert(GetPhyType(position) == Hardware::UB || GetPhyType(position) == Hardware::L1,
                  "a TBufPool lies in UB or in L1");
    static constexpr TPosition poolPos = position;
    __aicore__ TBufPool(const char* name = __declared_name) {
        __number = TBuf<position>(name).__number;
        __name = name;
        __most_buffers = bufIDSize;
    }
    __aicore__ ~TBufPool() { Reset(); }
};

// What a pool of the user's own class needs. Its queues are placed by InitBufHandle, with their first buffer.
#define EXTERN_IMPL_BUFPOOL(Class, position, handles) \
public: \
    static constexpr AscendC::TPosition poolPos = position; \
    AscendC::TBufPool<position> __own; \
    const char* __name = #Class; \
    uint8_t __handles[handles], __used = 0; \
    __aicore__ void __Begin(uint32_t start, uint32_t bytes) { __own.__Begin(start, bytes); } \
    __aicore__ void Init() { __Begin(0, __used = 0); } \
    __aicore__ void Reset() { \
        __own.Reset(); \
        __used = 0; \
    } \
    __aicore__ AscendC::TBufHandle GetBufHandle(uint8_t index) { return __handles + index; } \
    __aicore__ uint32_t GetCurAddr() { return __own.__next; } \
    __aicore__ void SetCurAddr(uint32_t address) { __own.__Take(1, address - __own.__next); } \
    __aicore__ uint8_t GetCurBufSize() { return __used; } \
    __aicore__ void SetCurBufSize(uint8_t count) { __used = count; }

// A tag belongs to the buffer, so it passes through a queue. One that was never set is -1.
struct __Tagged {
    const void* address;
    TTagType tag;
};
__Tagged __tags[64];
__aicore__ TTagType& __tag_of(const void* address) {
    for (__Tagged& it : __tags) {
        if (it.address == nullptr) it = {address, -1};
        if (it.address == address) return it.tag;
    }
    __refuse("SetUserTag (> 64)");
    return __tags[0].tag;
}
template <class T>
__aicore__ void LocalTensor<T>::SetUserTag(TTagType tag) {
    __tag_of(__address) = tag;
}
template <class T>
__aicore__ TTagType LocalTensor<T>::GetUserTag() const {
    return __tag_of(__address);
}
}
