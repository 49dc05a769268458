// TPipe, and the queues and buffers that it places.

namespace AscendC {
// The event of EnQue and DeQue between two memories: GetQueEvt in Huawei's kernel_event.h. FreeTensor has its
// reverse.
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
    uint32_t __number, __bytes;
    template <class T>
    __aicore__ LocalTensor<T> AllocTensor() {
        return {__alloc_tensor(__number), __second_result()};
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
        return {__de_que(__number), __second_result()};
    }
    __aicore__ TBufHandle DeQue() { return (TBufHandle)__de_que(__number); }
    template <TPosition from, TPosition to, class T>
    __aicore__ LocalTensor<T> DeQue() {
        constexpr HardEvent event = __queue_event(GetPhyType(from), GetPhyType(to));
        return {__de_que_for(__number, __PIPES_OF(event)), __second_result()};
    }
    template <class T>
    __aicore__ void FreeTensor(LocalTensor<T>& tensor) {
        __free_tensor(__number, tensor.__address);
    }
    __aicore__ TBuffAddr GetBufferAddr(TBufHandle handle) {
        return LocalTensor<uint8_t>(handle, AlignUp(__bytes, 32)).address_;
    }
    __aicore__ int32_t GetTensorCountInQue() { return __queued_tensors(__number); }
    __aicore__ bool HasTensorInQue() { return __queued_tensors(__number) > 0; }
    __aicore__ bool VacantInQue() { return __is_queue_vacant(__number); }
    __aicore__ bool HasIdleBuffer() { return __has_idle_buffer(__number); }
    __aicore__ void FreeAllEvent() { __free_all_events(__number); }
    // For EXTERN_IMPL_BUFPOOL. A queue's buffers have to lie one after another.
    uint32_t __count, __next;
    __aicore__ void InitStartBufHandle(TBufHandle first, uint8_t count, uint32_t bytes) { __count = count; }
    template <class Pool>
    __aicore__ void InitBufHandle(Pool* pool, uint32_t index, TBufHandle handle, uint32_t address,
                                  uint32_t bytes) {
        if (index == 0) __init_pooled_buffer(pool->__own.__number, __number, __count, __bytes = bytes, address);
        else if (address != __next) __refuse("InitBufHandle(…, curPoolAddr)");
        __next = address + AlignUp(bytes, 32);
    }
};

// Its options only tune the library's scalar code, or the 310P's copies to NZ.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition from, TPosition to, int32_t depth, auto mask = 0>
struct TQueBind : __Queue {
    __aicore__ TQueBind(const char* name = __declared_name) {
        constexpr TPosition home = to == TPosition::GM || to == TPosition::CO2 ? from : to;
        constexpr Hardware memory = GetPhyType(home);
        constexpr HardEvent event = __queue_event(GetPhyType(from), GetPhyType(to));
        __number = __declare_queue(name, (__Position)home, (__Hardware)memory, __PIPES_OF(event), depth);
    }
    // A queue of depth 0 works on a tensor in place.
    using __Queue::AllocTensor;
    using __Queue::DeQue;
    template <class T>
    __aicore__ void AllocTensor(LocalTensor<T>& tensor) {
        static_assert(depth == 0, "only a queue of depth 0 allocates in place");
        tensor = __Queue::AllocTensor<T>();
    }
    template <class T>
    __aicore__ void DeQue(LocalTensor<T>& tensor) {
        static_assert(depth == 0, "only a queue of depth 0 dequeues in place");
        __de_que_in_place(__number, tensor.__address);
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
        return {__get_buffer(__number), __second_result()};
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
    __aicore__ void DestroyWithoutPipeAll() { __close_pipe(__number); }
    __aicore__ void Reset() { __reset_pipe(__number); }
    __aicore__ bool InitBuffer(__Queue& queue, uint8_t count, uint32_t bytes) {
        __init_buffer(__number, queue.__number, count, queue.__bytes = bytes);
        return true;
    }
    template <TPosition position>
    __aicore__ bool InitBuffer(TBuf<position>& buffer, uint32_t bytes) {
        return InitBuffer((__Queue&)buffer, 1, bytes);
    }
    template <TPosition position>
    __aicore__ bool InitBuffer(TBuf<position>& buffer, uint8_t count, uint32_t bytes) = delete;
    template <class Pool>
    __aicore__ bool InitBufPool(Pool& pool, uint32_t bytes) {
        pool.__Begin(GetQueueEndAddress<Pool::poolPos>(), bytes);
        TBuf<Pool::poolPos> room(pool.__name);
        return InitBuffer(room, bytes);
    }
    template <class Pool, class Shared>
    __aicore__ bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared) {
        return shared.InitBufPool(pool, bytes, shared);
    }
    template <TPosition position>
    __aicore__ uint64_t GetQueueEndAddress() {
        return __pipe_end(__number, (__Hardware)GetPhyType(position));
    }
    template <TPosition position>
    __aicore__ TBuffAddr GetAbsAddr(int32_t offset, int32_t bytes) const {
        return GetAbsAddr<position, uint8_t>(offset, bytes).address_;
    }
    template <TPosition position, class T>
    __aicore__ LocalTensor<T> GetAbsAddr(int32_t offset, int32_t count) const {
        return {__local_address((__Hardware)GetPhyType(position), offset), (uint32_t)__bytes_of<T>(count)};
    }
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
}
using AscendC::GetTPipePtr;
