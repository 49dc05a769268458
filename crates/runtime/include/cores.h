// Synchronisation between cores, apart from SyncAll, and the 950's mutexes.

__aicore__ void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
    __set_core_flag((__FlagMode)((message >> 4 & 3) % 3), pipe, message >> 8 & 15);
}
__aicore__ void wait_flag_dev(int64_t id) { __wait_core_flag(__FlagMode::AllOfKind, PIPE_S, id); }
#if __NPU_ARCH__ == 3510
__aicore__ void wait_flag_dev(pipe_t pipe, int64_t id) { __wait_core_flag(__FlagMode::AllOfKind, pipe, id); }
__aicore__ void set_intra_block(pipe_t pipe, uint64_t id) { __set_core_flag(__FlagMode::Direct, pipe, id); }
__aicore__ void wait_intra_block(pipe_t pipe, uint64_t id) { __wait_core_flag(__FlagMode::Direct, pipe, id); }
__aicore__ void get_buf(pipe_t pipe, uint8_t id, bool mode) { __lock(pipe, id); }
__aicore__ void rls_buf(pipe_t pipe, uint8_t id, bool mode) { __unlock(pipe, id); }
#endif
// The scheduler needs no address here.
__aicore__ void set_ffts_base_addr(uint64_t address) {}
// The scalar unit's accesses are taken to end in their order.
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
__aicore__ void dsb(mem_dsb_t memory) {}

namespace AscendC {
constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;
constexpr uint16_t SYNC_MODE_SHIFT_VALUE = 4, SYNC_FLAG_SHIFT_VALUE = 8;
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t id) { return 1 | (mode & 3) << 4 | (id & 15) << 8; }
__aicore__ void SetSyncBaseAddr(uint64_t address) {}

template <uint8_t modeId, pipe_t pipe>
__aicore__ void CrossCoreSetFlag(uint16_t flagId) {
    static_assert(modeId <= 2 || modeId == 4, "modeId must be 0, 1, 2 or 4");
    __set_core_flag(modeId == 4 ? __FlagMode::Direct : (__FlagMode)modeId, pipe, flagId);
}
template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
__aicore__ void CrossCoreWaitFlag(uint16_t flagId) {
    __wait_core_flag(modeId == 4 ? __FlagMode::Direct : __FlagMode::AllOfKind, pipe, flagId);
}
// Their earlier names, for mode 2.
template <pipe_t pipe>
__aicore__ void NotifyEvent(uint16_t flagId) {
    CrossCoreSetFlag<2, pipe>(flagId);
}
template <pipe_t pipe = PIPE_S>
__aicore__ void WaitEvent(uint16_t flagId) {
    CrossCoreWaitFlag<2, pipe>(flagId);
}

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
template <MemDsbT memory>
__aicore__ void DataSyncBarrier() {
    if constexpr (__NPU_ARCH__ <= 2002) __not_on_chip("DataSyncBarrier");
}

// These act only among the kernels of a SuperKernel.
template <pipe_t vectorPipe = PIPE_MTE3, pipe_t cubePipe = PIPE_FIX, bool force = false>
__aicore__ void SetNextTaskStart() {}
template <bool force = false>
__aicore__ void WaitPreTaskEnd() {}

// Each pair of a block and an event has a data block of the workspace, whose first word is 1 between the two
// calls.
__aicore__ const int32_t* __word_of(const GlobalTensor<int32_t>& gm, bool isAivOnly, int32_t block,
                                    int32_t event) {
    if (__NPU_ARCH__ == 3002) __not_on_chip("IBSet, IBWait");
    int32_t cores = __block_num() * (isAivOnly || __core_type() == MIX ? 1 : 2);
    return gm.__address + 8 * (cores * event + block);
}
template <bool isAivOnly = true>
__aicore__ void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                      int32_t blockIdx, int32_t eventID) {
    auto word = __word_of(gmWorkspace, isAivOnly, blockIdx, eventID);
    __step_word(__WordCall::IbSet, word, ubWorkspace.__address, 32, 0, 1);
}
template <bool isAivOnly = true>
__aicore__ void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                       int32_t blockIdx, int32_t eventID) {
    auto word = __word_of(gmWorkspace, isAivOnly, blockIdx, eventID);
    __step_word(__WordCall::IbWait, word, ubWorkspace.__address, 32, 1, -1);
}

// The blocks take turns. A word says whose it is, and lies in the workspace's last data block so that its
// size is checked.
bool __takes_turns = false;
__aicore__ void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace,
                                              LocalTensor<int32_t>& ubWorkspace) {
    if (__NPU_ARCH__ == 1001 || __NPU_ARCH__ == 3002) __not_on_chip("InitDetermineComputeWorkspace");
    __takes_turns = true;
    __pipe_barrier(PIPE_ALL);
}
__aicore__ void __step_turn(__WordCall call, const int32_t* gm, const int32_t* ub, int32_t awaited,
                            int32_t added) {
    if (!__takes_turns) __fail("WaitPreBlock / NotifyNextBlock → InitDetermineComputeWorkspace");
    __step_word(call, gm + 8 * (__block_num() - 1), ub, 32 * __block_num() + 32, awaited, added);
}
__aicore__ void WaitPreBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
    __step_turn(__WordCall::WaitPreBlock, gmWorkspace.__address, ubWorkspace.__address, GetBlockIdx(), 0);
}
__aicore__ void NotifyNextBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
    int32_t added = GetBlockIdx() + 1 == GetBlockNum() ? -GetBlockIdx() : 1;
    __step_turn(__WordCall::NotifyNextBlock, gmWorkspace.__address, ubWorkspace.__address, -1, added);
}

// One word counts the arrivals of all rounds, and one the waits. The library keeps a copy of both for each
// member, 512 bytes apart. Here the last copy stands for all.
enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };
template <PipeMode mode>
struct GroupBarrier {
    static_assert(mode == PipeMode::MTE3_MODE, "GroupBarrier only takes PipeMode::MTE3_MODE");
    const uint8_t *__arrivals, *__waits;
    int32_t __arrivers, __waiters, __round = 0;
    bool __has_arrived = false;
    __aicore__ GroupBarrier(uint8_t* workspace, uint32_t arriveSize, uint32_t waitSize)
        : __arrivers(arriveSize), __waiters(waitSize) {
        if constexpr (__NPU_ARCH__ != 2201 && __NPU_ARCH__ != 3510) __not_on_chip("GroupBarrier");
        __arrivals = workspace + GetWorkspaceLen() - 512;
        __waits = __arrivals + 64;
    }
    __aicore__ void Arrive(uint32_t arriveIndex) {
        if (__round > 0) __step_word(__WordCall::Arrive, __waits, nullptr, 0, __round * __waiters, 0);
        __step_word(__WordCall::Arrive, __arrivals, nullptr, 0, -1, 1);
        __round++;
        __has_arrived = true;
    }
    __aicore__ void Wait(uint32_t waitIndex) {
        if (!__has_arrived) __round++;
        __has_arrived = false;
        __step_word(__WordCall::Wait, __arrivals, nullptr, 0, __round * __arrivers, 0);
        __step_word(__WordCall::Wait, __waits, nullptr, 0, -1, 1);
    }
    __aicore__ uint64_t GetWorkspaceLen() { return 512 * max(__arrivers, __waiters); }
};

typedef uint8_t MutexID;
struct Mutex {
    template <pipe_t pipe>
    static __aicore__ void Lock(MutexID id) {
        __lock(pipe, id);
    }
    template <pipe_t pipe>
    static __aicore__ void Unlock(MutexID id) {
        __unlock(pipe, id);
    }
};
uint64_t __taken_mutexes = 0;
__aicore__ MutexID AllocMutexID() {
    MutexID id = 0;
    while (id < 63 && __taken_mutexes >> id & 1) id++;
    __taken_mutexes |= 1UL << id;
    return id;
}
__aicore__ void ReleaseMutexID(MutexID id) { __taken_mutexes &= ~(1UL << id % 64); }
}
