// What all of a kernel's API stands on: qualifiers, macros, positions, events, and what a core knows of its
// launch.
// A name that starts with __ is private to the headers. One that is not defined here is an intrinsic: its
// declaration is generated from its row in src/intrinsics.

// The headers' own pointers have no address space, but for those that are marked with this.
template <class T>
using __InGm = __gm__ T;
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
#define __fbuf__
#define __BLOCK_LOCAL__
#define GM_ADDR __gm__ uint8_t*
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
#define ascendc_assert assert
// These serve the built-in headers, which are the same for both kinds of core. The user's code gets
// constants.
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

// An intrinsic that hands out a buffer leaves its size here.
__aicore__ uint32_t __second_result();

enum KernelMetaType {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE,
    KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE,
    KERNEL_TYPE_MIX_VECTOR_CORE,
    KERNEL_TYPE_MAX
};
// The cube's HF32 mode, which Mmad and the Matmul object both follow.
bool __is_hf32 = false, __hf32_ties_to_zero = false;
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
__aicore__ __InGm<uint8_t>* GetSysWorkSpacePtr() { return (uint8_t*)__system_workspace(); }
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
typedef int32_t TTagType;
typedef uint8_t* TBufHandle;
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
__aicore__ __InGm<uint8_t>* GetUserWorkspace(uint8_t* workspace) { return (uint8_t*)__user_workspace(); }
__aicore__ void SetSysWorkspace(uint8_t* workspace) {}
__aicore__ void SetSysWorkSpace(uint8_t* workspace) {}
__aicore__ void Trap() { __fail("Trap()"); }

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
}
