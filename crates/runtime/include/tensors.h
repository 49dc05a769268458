// Tensors. Each is a pointer into GM or into one of the core's memories, and a length.

namespace AscendC {
// Two bits of a pointer into GM or UB say how the kernel came by it: see src/binding/access.rs. A tensor's
// address has the lower one. The upper one alone bypasses the data cache, and both mark operator() of a
// GlobalTensor.
constexpr uint64_t __VIA_MASK = 3UL << 59, __VIA_UPPER = 2UL << 59;

__aicore__ ShapeInfo __shape_numbered(uint32_t number) {
    ShapeInfo info;
    __load_shape(&info, number);
    return info;
}

template <class T>
struct GlobalTensor {
    typedef T PrimType;
    T* __address = nullptr;
    uint64_t __size = 0;
    uint32_t __shape = 0;
    __aicore__ void SetGlobalBuffer(__InGm<T>* buffer, uint64_t size = 0) {
        __address = (T*)__adopt(buffer, __scalar_number(__Moved<T>));
        __size = size;
    }
    __aicore__ GlobalTensor operator[](uint64_t offset) const {
        uint64_t rest = __size > offset ? __size - offset : 0;
        if constexpr (__bits_in<T> == 4) offset /= 2;
        return {__address + offset, rest, __shape};
    }
    __aicore__ __InGm<T>& operator()(uint64_t offset) const {
        return *(__InGm<T>*)(__address == nullptr ? 0 : (uint64_t)(__address + offset) | __VIA_UPPER);
    }
    __aicore__ T GetValue(uint64_t offset) const { return __address[offset]; }
    __aicore__ void SetValue(uint64_t offset, T value) const { __address[offset] = value; }
    __aicore__ __InGm<T>* GetPhyAddr(uint64_t offset = 0) const {
        return (T*)((uint64_t)(__address + offset) & ~__VIA_MASK);
    }
    __aicore__ uint64_t GetSize() const { return __size; }
    template <class U>
    __aicore__ GlobalTensor<U> ReinterpretCast() const {
        return {(U*)__address, __count_in<U>(__bytes_of<T>(__size))};
    }
    template <CacheRwMode rw = CacheRwMode::RW>
    __aicore__ void SetL2CacheHint(CacheMode mode) {}
    __aicore__ void SetShapeInfo(const ShapeInfo& info) { __shape = __keep_shape(&info, sizeof(info)); }
    __aicore__ ShapeInfo GetShapeInfo() const { return __shape_numbered(__shape); }
};

// What `a + b` gives, for a tensor to be assigned.
template <class T>
struct __Operation {
    __Op op;
    const T *a, *b;
};

// The library keeps a tensor's position and its offset in fields that operators assign. Here both are views
// of the pointer.
struct __PositionView {
    void* __address;
    __aicore__ operator uint8_t() const { return __position_of(__address); }
    __aicore__ void operator=(uint8_t position) {
        Hardware memory = GetPhyType((TPosition)position);
        if (memory != GetPhyType((TPosition)__position_of(__address)))
            __address = __local_address((__Hardware)memory, (uint64_t)__address);
    }
};
struct __OffsetView {
    void* __address;
    __aicore__ operator uint32_t() const { return (uint64_t)__address; }
    __aicore__ void operator=(uint64_t offset) {
        Hardware memory = GetPhyType((TPosition)__position_of(__address));
        __address = __local_address((__Hardware)(memory == Hardware::GM ? Hardware::UB : memory), offset);
    }
    __aicore__ void operator+=(uint32_t bytes) { __address = (uint8_t*)__address + bytes; }
};
struct TBuffAddr {
    union {
        uint8_t* bufferHandle = nullptr;
        __PositionView logicPos;
        __OffsetView bufferAddr;
    };
    uint32_t dataLen = 0;
};
// The tensor's length lies behind its pointer.
struct __LengthView {
    void* __address;
    __aicore__ operator uint32_t() const { return *(const uint32_t*)(this + 1); }
    __aicore__ void operator=(uint32_t bytes) { *(uint32_t*)(this + 1) = bytes; }
};
union __LiveAddress {
    uint8_t* bufferHandle;
    __PositionView logicPos;
    __OffsetView bufferAddr;
    __LengthView dataLen;
    __aicore__ operator TBuffAddr() const { return *(const TBuffAddr*)this; }
};

template <class T>
struct LocalTensor {
    typedef T PrimType;
    union {
        T* __address = nullptr;
        __LiveAddress address_;
    };
    uint32_t __bytes = 0, __shape = 0;
    LocalTensor() = default;
    __aicore__ LocalTensor(void* address, uint32_t bytes, uint32_t shape = 0)
        : __address((T*)address), __bytes(bytes), __shape(shape) {}
    __aicore__ LocalTensor(TPosition position, uint32_t address, uint32_t count,
                           const char* name = __declared_name)
        : __bytes(__bytes_of<T>(count)) {
        __Hardware memory = (__Hardware)GetPhyType(position);
        __address = (T*)__static_tensor(name, memory, address, __bytes_of<T>(count));
    }
    __aicore__ LocalTensor& operator=(const LocalTensor& other) {
        __address = other.__address;
        __bytes = other.__bytes;
        __shape = other.__shape;
        return *this;
    }
    __aicore__ void operator=(const __Operation<T>& it) {
        __binary(it.op, __scalar_number(T), __address, __scalar_number(T), it.a, it.b,
                 {__Selector::Count, GetSize()});
    }
    __aicore__ LocalTensor operator[](uint32_t offset) const {
        if constexpr (__bits_in<T> == 4) offset /= 2;
        return {__address + offset, (uint32_t)(__bytes - offset * sizeof(T)), __shape};
    }
    __aicore__ T& operator()(uint32_t offset) const { return __address[offset]; }
    __aicore__ T GetValue(uint32_t offset) const { return __address[offset]; }
    template <class U>
    __aicore__ void SetValue(uint32_t offset, U value) const {
        __address[offset] = (T)value;
    }
    __aicore__ uint64_t GetPhyAddr(uint32_t offset = 0) const {
        return (uint64_t)(__address + offset) & ~__VIA_MASK;
    }
    __aicore__ uint32_t GetSize() const { return __count_in<T>(__bytes); }
    __aicore__ uint32_t GetLength() const { return __bytes; }
    __aicore__ void SetSize(uint32_t count) { __bytes = __bytes_of<T>(count); }
    __aicore__ void SetBufferLen(uint32_t bytes) { __bytes = bytes; }
    template <class U>
    __aicore__ LocalTensor<U> ReinterpretCast() const {
        return {__address, __bytes};
    }
    __aicore__ int32_t GetPosition() const { return __position_of(__address); }
    __aicore__ uint8_t* GetBufferHandle() const { return (uint8_t*)__address; }
    __aicore__ void SetAddr(const TBuffAddr& address) {
        *this = {address.bufferHandle, address.dataLen, __shape};
    }
    template <class U>
    __aicore__ void SetAddrWithOffset(LocalTensor<U>& other, uint32_t offset) {
        *this = other[offset].template ReinterpretCast<T>();
    }
    __aicore__ void InitBuffer(uint32_t offset, uint32_t count) {
        address_.bufferAddr = offset;
        SetSize(count);
    }
    __aicore__ void SetShapeInfo(const ShapeInfo& info) { __shape = __keep_shape(&info, sizeof(info)); }
    __aicore__ ShapeInfo GetShapeInfo() const { return __shape_numbered(__shape); }
    __aicore__ void SetUserTag(TTagType tag);
    __aicore__ TTagType GetUserTag() const;
};

template <Hardware memory = Hardware::UB>
struct LocalMemAllocator {
    uint32_t __next = 0;
    __aicore__ uint32_t GetCurAddr() const { return __next; }
    template <class T>
    __aicore__ LocalTensor<T> Alloc(uint32_t count, const char* name = __declared_name) {
        uint32_t start = __next;
        __next += __bytes_of<T>(count);
        return {__static_tensor(name, (__Hardware)memory, start, __bytes_of<T>(count)), __next - start};
    }
    template <TPosition position, class T>
    __aicore__ LocalTensor<T> Alloc(uint32_t count, const char* name = __declared_name) {
        static_assert(GetPhyType(position) == memory, "the position must lie in the allocator's memory");
        return Alloc<T>(count, name);
    }
    template <class T, uint32_t count>
    __aicore__ LocalTensor<T> Alloc(const char* name = __declared_name) {
        return Alloc<T>(count, name);
    }
    template <TPosition position, class T, uint32_t count>
    __aicore__ LocalTensor<T> Alloc(const char* name = __declared_name) {
        return Alloc<position, T>(count, name);
    }
};
}
