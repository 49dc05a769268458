// Flags and barriers within a core, SyncAll, and the data cache.

namespace AscendC {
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
#if __NPU_ARCH__ == 3510
struct SyncAllConfig {
    pipe_t triggerPipe, waitPipe;
};
constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};
template <bool isAivOnly, const SyncAllConfig& config>
__aicore__ void SyncAll() {
    constexpr pipe_t trigger = config.triggerPipe;
    if (!isAivOnly || (trigger == PIPE_ALL && config.waitPipe == PIPE_ALL)) return __sync_all(isAivOnly);
    if ASCEND_IS_AIC return;
    __pipe_barrier(trigger);
    __set_core_flag(__FlagMode::AllOfKind, trigger == PIPE_ALL ? PIPE_MTE3 : trigger, 14);
    __wait_core_flag(__FlagMode::AllOfKind, config.waitPipe, 14);
}
#endif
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
}
