// Ascend C's memory and system API. A tensor is a pointer into GM or UB and a length.
// A name that starts with __ is private to the headers. One that is not defined here is an intrinsic: its
// declaration is generated from its row in src/intrinsics.

#define __gm__
#define __kfc_workspace__ __workspace__
#define __host_aicore__ __host__ __aicore__
#define __schedmode__(mode)
#define __launch_bounds__(...)
#define __aicpu__
#define __simd_vf__ __aicore__
#define __simt_vf__ __aicore__
#define __simd_callee__ __aicore__
#define __simt_callee__ __aicore__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define GM_ADDR __gm__ uint8_t*
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
#define ascendc_assert assert
#define ASCEND_IS_AIC (__core_type() == 1)
#define ASCEND_IS_AIV (__core_type() == 2)
#define ASCEND_IS_NOT_AIC (__core_type() != 1)
#define ASCEND_IS_NOT_AIV (__core_type() != 2)
#define KERNEL_TASK_TYPE_DEFAULT(type) __attribute_of_entry("default_kernel_type", type)
#define KERNEL_TASK_TYPE(key, type) __attribute_of_entry("kernel_type", key, type)
#define TILING_KEY_IS(key) (__tiling_key() == (key))
#define TILING_KEY_VAR (__tiling_key())
#define REGISTER_TILING_DEFAULT(type) using __TilingData = type
#define REGISTER_TILING_FOR_TILINGKEY(condition, type)
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(__TilingData, name, tiling)
#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling) \
    __attribute_of_entry("tiling_struct", __type_number(type)); \
    type name = *(type*)(tiling);
#define GET_TILING_DATA_MEMBER(type, member, name, tiling) \
    __attribute_of_entry("tiling_struct", __type_number(type)); \
    auto name = ((type*)(tiling))->member;

enum KernelMetaType {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE
};
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

template <class A, class B>
constexpr auto min(A a, B b) {
    return b < a ? b : a;
}
template <class A, class B>
constexpr auto max(A a, B b) {
    return a < b ? b : a;
}
__aicore__ int64_t get_block_idx() { return __block_idx(); }
__aicore__ int64_t get_block_num() { return __block_num(); }
__aicore__ int64_t get_subblockid() { return __sub_block_idx(); }
__aicore__ void pipe_barrier(pipe_t pipe) { __pipe_barrier(pipe); }
__aicore__ void set_flag(pipe_t src, pipe_t dst, int id) { __set_flag(src, dst, id); }
__aicore__ void wait_flag(pipe_t src, pipe_t dst, int id) { __wait_flag(src, dst, id); }
enum class cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
__aicore__ void dcci(const void* address, cache_line_t lines, dcci_dst_t where = dcci_dst_t::CACHELINE_OUT) {
    if (where == dcci_dst_t::CACHELINE_UB) return;
    if (lines == cache_line_t::ENTIRE_DATA_CACHE) return __clean_cache();
    __clean_cache_line(address);
}
__aicore__ uint8_t* GetSysWorkSpacePtr() { return (uint8_t*)__system_workspace(); }
__aicore__ void trap() { __fail("Trap()"); }

namespace AscendC {
using ::GetSysWorkSpacePtr;
using ::printf;
#define PRINTF printf

template <class A, class B>
using IsSameType = std::is_same<A, B>;
template <bool holds, class A, class B>
using Conditional = std::conditional<holds, A, B>;
template <class T>
using PrimT = T;

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
constexpr uint8_t ONE_BLK_SIZE = 32, DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, DEFAULT_REPEAT_STRIDE = 8,
                  MAX_REPEAT_TIMES = 255;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256, BYTE_PER_FRACTAL = 512;
constexpr int32_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4;
constexpr int32_t DEFAULT_C0_SIZE = 32, BLOCK_CUBE = 16;
// The sizes of the architecture, whatever the scenario's chip has.
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = (__NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3002 ? 184 : 248) * 1024;
constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 2201 ? 192 : __NPU_ARCH__ <= 2002 ? 256 : 248) * 1024;
constexpr uint32_t TOTAL_L1_SIZE = __NPU_ARCH__ == 2201   ? 512 * 1024 - 128
                                   : __NPU_ARCH__ == 3510 ? 512 * 1024
                                                          : 1024 * 1024;
constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024, TOTAL_L0B_SIZE = 64 * 1024;
constexpr uint32_t TOTAL_L0C_SIZE = (__NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3002 ? 128 : 256) * 1024;

enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX
};
typedef TPosition QuePosition;
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
// An event is the two pipes that it leads from and to.
#define __EVENT(from, to) from##_##to = 8 * PIPE_##from + PIPE_##to
#define __PIPES_OF(event) (pipe_t)((int)event / 8), (pipe_t)((int)event % 8)
// clang-format off
enum class HardEvent : uint8_t {
    __EVENT(S, V), __EVENT(S, MTE2), __EVENT(S, MTE3),
    __EVENT(V, S), __EVENT(V, V), __EVENT(V, MTE2), __EVENT(V, MTE3),
    __EVENT(V, MTE1), __EVENT(V, M), __EVENT(V, FIX),
    __EVENT(MTE2, S), __EVENT(MTE2, V), __EVENT(MTE2, MTE3),
    __EVENT(MTE2, MTE1), __EVENT(MTE2, M), __EVENT(MTE2, FIX),
    __EVENT(MTE3, S), __EVENT(MTE3, V), __EVENT(MTE3, MTE2), __EVENT(MTE3, MTE1),
    __EVENT(MTE1, V), __EVENT(MTE1, MTE2), __EVENT(MTE1, MTE3), __EVENT(MTE1, M), __EVENT(MTE1, FIX),
    __EVENT(M, S), __EVENT(M, V), __EVENT(M, MTE2), __EVENT(M, MTE1), __EVENT(M, FIX),
    __EVENT(FIX, S), __EVENT(FIX, V), __EVENT(FIX, MTE2), __EVENT(FIX, MTE3),
    __EVENT(FIX, MTE1), __EVENT(FIX, M), __EVENT(FIX, FIX),
    MAX = 8 * PIPE_ALL + PIPE_ALL
};
// clang-format on
typedef int8_t TEventID;
enum class CacheLine { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

constexpr bool __is_in_ub(TPosition position) {
    return position >= TPosition::VECIN && position <= TPosition::VECCALC;
}
constexpr Hardware GetPhyType(TPosition position) {
    constexpr bool hasFixpipe = __NPU_ARCH__ > 2002;
    switch (position) {
    case TPosition::GM: return Hardware::GM;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::SHM:
    case TPosition::TSCM: return Hardware::L1;
    case TPosition::A2: return Hardware::L0A;
    case TPosition::B2: return Hardware::L0B;
    case TPosition::CO1: return Hardware::L0C;
    case TPosition::C1: return hasFixpipe ? Hardware::L1 : Hardware::UB;
    case TPosition::C2: return hasFixpipe ? Hardware::BIAS : Hardware::L0C;
    case TPosition::CO2: return hasFixpipe && __NPU_ARCH__ != 3002 ? Hardware::GM : Hardware::UB;
    case TPosition::C2PIPE2GM: return hasFixpipe ? Hardware::FIXBUF : Hardware::UB;
    default: return Hardware::UB;
    }
}

__aicore__ int64_t GetBlockIdx() { return __get_block_idx(); }
__aicore__ int64_t GetBlockNum() { return __block_num(); }
__aicore__ int64_t GetSubBlockIdx() { return __sub_block_idx(); }
__aicore__ int64_t GetSubBlockNum() { return __task_ratio(); }
__aicore__ int64_t GetTaskRatio() { return __task_ratio(); }
__aicore__ int64_t GetTaskRation() { return __task_ratio(); }
__aicore__ int64_t GetSystemCycle() { return __system_cycle(); }
constexpr int16_t GetDataBlockSizeInBytes() { return 32; }
__aicore__ uint8_t* GetUserWorkspace(uint8_t* workspace) { return (uint8_t*)__user_workspace(); }
__aicore__ void SetSysWorkspace(uint8_t* workspace) {}
__aicore__ void SetSysWorkSpace(uint8_t* workspace) {}
__aicore__ void InitSocState() { __disable_atomic(); }
__aicore__ void Trap() { __fail("Trap()"); }
__aicore__ void ICachePreLoad(int64_t length) {}

template <class A, class B>
constexpr auto DivCeil(A a, B b) {
    return (a + b - 1) / b;
}
template <class A, class B>
constexpr auto CeilDivision(A a, B b) {
    return b == 0 ? 0 : (a + b - 1) / b;
}
template <class A, class B>
constexpr auto AlignUp(A a, B b) {
    return (a + b - 1) / b * b;
}
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
template <class From, class To>
__aicore__ To GetScalarBitcodeValue(From value) {
    uint64_t bits = __bits(value);
    return *(To*)&bits;
}
__aicore__ float ToFloat(bfloat16_t value) { return value; }
__aicore__ bfloat16_t ToBfloat16(float value) { return value; }

// Two bits of a pointer into GM or UB say how the kernel came by it: see src/binding/access.rs. A tensor's address
// has the lower one. The upper one alone bypasses the data cache, and both mark operator() of a GlobalTensor.
constexpr uint64_t __VIA_MASK = 3UL << 59, __VIA_UPPER = 2UL << 59;

template <class T>
struct GlobalTensor {
    typedef T PrimType;
    T* __address = nullptr;
    uint64_t __size = 0;
    __aicore__ void SetGlobalBuffer(T* buffer, uint64_t size = 0) {
        __address = (T*)__adopt(buffer, __scalar_number(T));
        __size = size;
    }
    __aicore__ GlobalTensor operator[](uint64_t offset) const {
        if constexpr (__bits_in<T> == 4) return {__address + offset / 2, __size > offset ? __size - offset : 0};
        else return {__address + offset, __size > offset ? __size - offset : 0};
    }
    __aicore__ T& operator()(uint64_t offset) const {
        return *(T*)(__address == nullptr ? 0 : (uint64_t)(__address + offset) | __VIA_UPPER);
    }
    __aicore__ T GetValue(uint64_t offset) const { return __address[offset]; }
    __aicore__ void SetValue(uint64_t offset, T value) const { __address[offset] = value; }
    __aicore__ T* GetPhyAddr(uint64_t offset = 0) const {
        return (T*)((uint64_t)(__address + offset) & ~__VIA_MASK);
    }
    __aicore__ uint64_t GetSize() const { return __size; }
    template <class U>
    __aicore__ GlobalTensor<U> ReinterpretCast() const {
        return {(U*)__address, __count_in<U>(__bytes_of<T>(__size))};
    }
    template <CacheRwMode rw = CacheRwMode::RW>
    __aicore__ void SetL2CacheHint(CacheMode mode) {}
};

// What `a + b` gives, for a tensor to be assigned.
template <class T>
struct __Operation {
    __Op op;
    const T *a, *b;
};

template <class T>
struct LocalTensor {
    typedef T PrimType;
    T* __address = nullptr;
    uint32_t __bytes = 0;
    LocalTensor() = default;
    __aicore__ LocalTensor(void* address, uint32_t bytes) : __address((T*)address), __bytes(bytes) {}
    __aicore__ LocalTensor(TPosition position, uint32_t address, uint32_t count,
                           const char* name = __declared_name)
        : __bytes(__bytes_of<T>(count)) {
        __address = (T*)__static_tensor(name, (__Hardware)GetPhyType(position), address, __bytes_of<T>(count));
    }
    __aicore__ LocalTensor& operator=(const LocalTensor& other) {
        __address = other.__address;
        __bytes = other.__bytes;
        return *this;
    }
    __aicore__ void operator=(const __Operation<T>& it) {
        __binary(it.op, __scalar_number(T), __address, __scalar_number(T), it.a, it.b,
                 {__Selector::Count, GetSize()});
    }
    __aicore__ LocalTensor operator[](uint32_t offset) const {
        if constexpr (__bits_in<T> == 4) return {__address + offset / 2, __bytes - offset / 2};
        else return {__address + offset, (uint32_t)(__bytes - offset * sizeof(T))};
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

// The event of EnQue and DeQue between two memories: GetQueEvt in Huawei's kernel_event.h. FreeTensor has its reverse.
constexpr HardEvent __queue_event(Hardware from, Hardware to) {
    if (from == Hardware::GM)
        return to == Hardware::UB   ? HardEvent::MTE2_V
               : to == Hardware::L1 ? HardEvent::MTE2_MTE1
                                    : HardEvent::MTE2_M;
    if (from == Hardware::UB)
        return to == Hardware::GM   ? HardEvent::V_MTE3
               : to == Hardware::L1 ? HardEvent::MTE3_MTE1
               : to == Hardware::UB ? HardEvent::MTE2_MTE3
                                    : HardEvent::V_V;
    if (from == Hardware::L1)
        return to == Hardware::UB       ? HardEvent::MTE1_V
               : to == Hardware::FIXBUF ? HardEvent::MTE1_FIX
                                        : HardEvent::MTE1_M;
    return from == Hardware::L0C && __NPU_ARCH__ > 2002 ? HardEvent::M_FIX : HardEvent::M_V;
}

// Where the data of a TQue at a position come from, and where they go.
constexpr TPosition __source_of(TPosition position) {
    switch (position) {
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::TSCM:
    case TPosition::VECIN: return TPosition::GM;
    case TPosition::A2: return TPosition::A1;
    case TPosition::B2:
    case TPosition::C2PIPE2GM: return TPosition::B1;
    case TPosition::C2: return TPosition::C1;
    case TPosition::SPM: return TPosition::VECOUT;
    default: return position;
    }
}
constexpr TPosition __destination_of(TPosition position) {
    if (position == TPosition::CO1) return TPosition::CO2;
    bool leaves = position == TPosition::VECOUT || position == TPosition::CO2 || position == TPosition::SPM;
    return leaves ? TPosition::GM : position;
}

// A queue and a TBuf differ only in their kind.
struct __Queue {
    uint32_t __number;
    template <class T>
    __aicore__ LocalTensor<T> AllocTensor() {
        return {__alloc_tensor(__number), __last_buffer_bytes()};
    }
    template <class T>
    __aicore__ void AllocTensor(LocalTensor<T>& tensor) {
        tensor = AllocTensor<T>();
    }
    template <class T>
    __aicore__ bool EnQue(const LocalTensor<T>& tensor) {
        __en_que(__number, tensor.__address);
        return true;
    }
    template <TPosition from, TPosition to, class T>
    __aicore__ bool EnQue(const LocalTensor<T>& tensor) {
        constexpr HardEvent event = __queue_event(GetPhyType(from), GetPhyType(to));
        __en_que_for(__number, tensor.__address, __PIPES_OF(event));
        return true;
    }
    template <class T>
    __aicore__ LocalTensor<T> DeQue() {
        return {__de_que(__number), __last_buffer_bytes()};
    }
    template <class T>
    __aicore__ void DeQue(LocalTensor<T>& tensor) {
        tensor = DeQue<T>();
    }
    template <TPosition from, TPosition to, class T>
    __aicore__ LocalTensor<T> DeQue() {
        constexpr HardEvent event = __queue_event(GetPhyType(from), GetPhyType(to));
        return {__de_que_for(__number, __PIPES_OF(event)), __last_buffer_bytes()};
    }
    template <class T>
    __aicore__ void FreeTensor(LocalTensor<T>& tensor) {
        __free_tensor(__number, tensor.__address);
    }
    __aicore__ int32_t GetTensorCountInQue() { return __queued_tensors(__number); }
    __aicore__ bool HasTensorInQue() { return __queued_tensors(__number) > 0; }
    __aicore__ bool VacantInQue() { return __is_queue_vacant(__number); }
    __aicore__ bool HasIdleBuffer() { return __has_idle_buffer(__number); }
    __aicore__ void FreeAllEvent() { __free_all_events(__number); }
};

template <TPosition from, TPosition to, int32_t depth, auto mask = 0>
struct TQueBind : __Queue {
    __aicore__ TQueBind(const char* name = __declared_name) {
        constexpr TPosition home = to == TPosition::GM || to == TPosition::CO2 ? from : to;
        constexpr Hardware memory = GetPhyType(home);
        constexpr HardEvent event = __queue_event(GetPhyType(from), GetPhyType(to));
        __number = __declare_queue(name, (__Position)home, (__Hardware)memory, __PIPES_OF(event), depth);
    }
};
template <TPosition from, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<from, TPosition::TSCM, depth, mask>;

template <TPosition position, int32_t depth, auto mask = 0>
struct TQue : TQueBind<__source_of(position), __destination_of(position), depth, mask> {
    __aicore__ TQue(const char* name = __declared_name)
        : TQueBind<__source_of(position), __destination_of(position), depth, mask>(name) {}
};

template <TPosition position = TPosition::LCM>
struct TBuf : __Queue {
    __aicore__ TBuf(const char* name = __declared_name) {
        constexpr Hardware memory = GetPhyType(position);
        __number = __declare_queue(name, (__Position)position, (__Hardware)memory, PIPE_ALL, PIPE_ALL, 0);
    }
    template <class T>
    __aicore__ LocalTensor<T> Get() {
        return {__get_buffer(__number), __last_buffer_bytes()};
    }
    template <class T>
    __aicore__ LocalTensor<T> Get(uint32_t count) {
        return GetWithOffset<T>(count, 0);
    }
    template <class T>
    __aicore__ LocalTensor<T> GetWithOffset(uint32_t count, uint32_t bytes) {
        return {(uint8_t*)__get_buffer(__number) + bytes, (uint32_t)__bytes_of<T>(count)};
    }
};

// The device keeps a pipe's state. The number 0 stands for the latest that was made.
struct __Pipe {
    uint32_t __number;
    __aicore__ void Init() { __reset_pipe(__number); }
    __aicore__ void Destroy() { __close_pipe(__number); }
    __aicore__ void Reset() { __reset_pipe(__number); }
    __aicore__ bool InitBuffer(__Queue& queue, uint8_t count, uint32_t bytes) {
        __init_buffer(__number, queue.__number, count, bytes);
        return true;
    }
    template <TPosition position>
    __aicore__ bool InitBuffer(TBuf<position>& buffer, uint32_t bytes) {
        return InitBuffer((__Queue&)buffer, 1, bytes);
    }
    template <TPosition position>
    __aicore__ bool InitBuffer(TBuf<position>& buffer, uint8_t count, uint32_t bytes) = delete;
    __aicore__ TEventID FetchEventID(HardEvent event) { return __fetch_event_id(__PIPES_OF(event)); }
    template <HardEvent event>
    __aicore__ TEventID FetchEventID() {
        return FetchEventID(event);
    }
    template <HardEvent event>
    __aicore__ TEventID AllocEventID() {
        return __alloc_event_id(__PIPES_OF(event));
    }
    template <HardEvent event>
    __aicore__ void ReleaseEventID(TEventID id) {
        __release_event_id(__PIPES_OF(event), id);
    }
};
struct TPipe : __Pipe {
    __aicore__ TPipe() { __number = __open_pipe(); }
    __aicore__ ~TPipe() { __close_pipe(__number); }
};
const __Pipe __the_pipe = {};
__aicore__ TPipe* GetTPipePtr() { return (TPipe*)&__the_pipe; }

// A struct of parameters is made of none of its fields, or of all.
struct DataCopyParams {
    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcStride = 0, srcGap;
    };
    union {
        uint16_t dstStride = 0, dstGap;
    };
    DataCopyParams() {}
    DataCopyParams(uint16_t count, uint16_t length, uint16_t src, uint16_t dst)
        : blockCount(count), blockLen(length) {
        srcStride = src;
        dstStride = dst;
    }
};
#if __NPU_ARCH__ == 3510
#define __STRIDE int64_t
#else
#define __STRIDE uint32_t
#endif
struct DataCopyExtParams {
    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    __STRIDE srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
    DataCopyExtParams() {}
    DataCopyExtParams(uint16_t count, uint32_t length, __STRIDE src, __STRIDE dst, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(src), dstStride(dst), rsv(reserved) {}
};
struct DataCopyPadParams {
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    uint64_t paddingValue = 0;
    DataCopyPadParams() {}
    DataCopyPadParams(bool pads, uint8_t left, uint8_t right, uint64_t value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}
};
template <class T>
struct DataCopyPadExtParams {
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue = 0;
    DataCopyPadExtParams() {}
    DataCopyPadExtParams(bool pads, uint8_t left, uint8_t right, T value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}
};
enum class PaddingMode : uint8_t { Normal, Compact };

#define __DATA_COPY(Dst, Src) \
    template <class T> \
    __aicore__ void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count) { \
        __copy(__scalar_number(T), dst.__address, src.__address, count); \
    } \
    template <class T> \
    __aicore__ void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params) { \
        __copy_bursts(__scalar_number(T), dst.__address, src.__address, params.blockCount, params.blockLen, \
                      params.srcStride, params.dstStride); \
    }
__DATA_COPY(LocalTensor, GlobalTensor)
__DATA_COPY(GlobalTensor, LocalTensor)
__DATA_COPY(LocalTensor, LocalTensor)

// What fills the padding of a copy that brings no value of its own.
bool __has_pad_value = false;
uint64_t __pad_value = 0;
template <class T, TPosition position = TPosition::MAX>
__aicore__ void SetPadValue(T value) {
    __has_pad_value = true;
    __pad_value = __bits(value);
}

#if __NPU_ARCH__ == 3510
#define __PAD_HEAD class T, PaddingMode mode = PaddingMode::Normal
#define __IS_COMPACT (mode == PaddingMode::Compact)
#else
#define __PAD_HEAD class T
#define __IS_COMPACT false
#endif
#define __BURSTS_OF(params) \
    {params.blockCount, params.blockLen, (uint64_t)params.srcStride, (uint64_t)params.dstStride, __IS_COMPACT}
// The padding has 32 bits. All that matters of a wider value is whether it is 0.
#define __DATA_COPY_PAD(Params, Padding) \
    template <__PAD_HEAD> \
    __aicore__ void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params, \
                                const Padding& pad) { \
        uint64_t bits = pad.isPad ? __bits(pad.paddingValue) : __pad_value; \
        if constexpr (sizeof(T) == 8) bits |= bits >> 32; \
        __Padding padding = {pad.isPad || __has_pad_value, pad.leftPadding, pad.rightPadding, \
                             (uint32_t)bits}; \
        __copy_pad_with(__scalar_number(T), dst.__address, src.__address, __BURSTS_OF(params), padding); \
    } \
    template <__PAD_HEAD> \
    __aicore__ void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, \
                                const Params& params) { \
        __copy_pad(__scalar_number(T), dst.__address, src.__address, __BURSTS_OF(params)); \
    }
__DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>)
__DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)

template <class T>
__aicore__ void SetAtomicAdd() {
    __set_atomic(__Atomic::Add, __scalar_number(T));
}
template <class T>
__aicore__ void SetAtomicMax() {
    __set_atomic(__Atomic::Max, __scalar_number(T));
}
template <class T>
__aicore__ void SetAtomicMin() {
    __set_atomic(__Atomic::Min, __scalar_number(T));
}
__aicore__ void SetAtomicNone() { __disable_atomic(); }
__aicore__ void DisableDmaAtomic() { __disable_atomic(); }

template <HardEvent event>
__aicore__ void SetFlag(int32_t id) {
    __set_flag(__PIPES_OF(event), id);
}
template <HardEvent event>
__aicore__ void WaitFlag(int32_t id) {
    __wait_flag(__PIPES_OF(event), id);
}
template <pipe_t from, pipe_t to>
struct TQueSync {
    __aicore__ void SetFlag(TEventID id) { set_flag(from, to, id); }
    __aicore__ void WaitFlag(TEventID id) { wait_flag(from, to, id); }
};
template <pipe_t pipe>
__aicore__ void PipeBarrier() {
    __pipe_barrier(pipe);
}
template <bool isAivOnly = true>
__aicore__ void SyncAll() {
    __sync_all(isAivOnly);
}
template <bool isAivOnly = true>
__aicore__ void SyncAll(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t cores = 0) {
    __sync_all_in_software(gm.__address, ub.__address, cores);
}

template <class T, CacheLine lines, DcciDst where = DcciDst::CACHELINE_OUT>
__aicore__ void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
    dcci(tensor.__address, (cache_line_t)lines, (dcci_dst_t)where);
}
template <class T, CacheLine lines, DcciDst where>
__aicore__ void DataCacheCleanAndInvalid(const LocalTensor<T>& tensor) {
    dcci(tensor.__address, (cache_line_t)lines, (dcci_dst_t)where);
}
template <class T>
__aicore__ T ReadGmByPassDCache(T* address) {
    return *(T*)((uint64_t)address & ~__VIA_MASK | __VIA_UPPER);
}
template <class T>
__aicore__ void WriteGmByPassDCache(T* address, T value) {
    *(T*)((uint64_t)address & ~__VIA_MASK | __VIA_UPPER) = value;
}

template <class T>
__aicore__ void __dump(const T* first, uint32_t label, uint32_t count) {
    __pipe_barrier(PIPE_ALL);
    printf("DumpTensor: desc=%u\n[", label);
    for (uint32_t i = 0; i < count; i++)
        printf(std::is_integral_v<T> ? "%s%ld" : "%s%f", i == 0 ? "" : ", ", first[i]);
    printf("]\n");
}
template <class T>
__aicore__ void DumpTensor(const LocalTensor<T>& tensor, uint32_t label, uint32_t count) {
    __dump(tensor.__address, label, count);
}
template <class T>
__aicore__ void DumpTensor(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count) {
    __dump(tensor.__address, label, count);
}
}
using AscendC::GetTPipePtr;
