// The Matmul object. Its state is the device's; here it is only a number.

// Under ASCENDC_CUBE_ONLY the cube core calls its objects itself. The kernel defines that after this header
// is read, so the test is whether the name still spells itself.
#define __SPELLING(name) #name
#define __EXPANSION(name) __SPELLING(name)
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
    { \
        AscendC::__declare_each(sizeof(__EXPANSION(ASCENDC_CUBE_ONLY)) != sizeof("ASCENDC_CUBE_ONLY"), \
                                __VA_ARGS__); \
        __regist_matmuls(workspace); \
    }
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ

namespace AscendC {
template <class A, class B, class C, class Bias = C, const auto& constants = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          MATMUL_POLICY_TEMPLATE_OF(Policy) = Impl::Detail::MatmulPolicy>
struct Matmul {
    typedef A AType;
    typedef B BType;
    typedef C CType;
    typedef Bias BiasType;
    typedef typename C::T __Result;
    static constexpr MatmulConfig __config = ToMatmulConfig(constants);
    static constexpr bool __is_constant =
        std::is_same_v<std::decay_t<decltype(constants)>, MatmulApiStaticTiling>;
    static constexpr bool __copies_a = Callbacks::CopyA1Ptr != nullptr,
                          __copies_b = Callbacks::CopyB1Ptr != nullptr;

    int __number = -1;
    // The cube core calls it itself, and not through a vector core's messages.
    bool __is_direct = false;
    uint8_t __sub_block = 0, __hf32_mode = 0;
    const void* __workspace = nullptr;
    // What the asynchronous calls have handed out of the workspace, and the elements of a block and of a
    // product.
    uint64_t __handed_out = 0, __block_size = 0, __product_size = 0;
    // For the callbacks.
    const void *__a = nullptr, *__b = nullptr;
    uint64_t __user_info = 0, __user_data = 0;
    uint32_t __batch_a = 0, __batch_b = 0;

    // The tiling that counts: the given one, which may lie in GM, under what the template arguments fix.
    __aicore__ TCubeTiling __settle(const TCubeTiling* given) {
        TCubeTiling tiling;
        if (given != nullptr) tiling = *given;
        if constexpr (__is_constant) constants.__put(tiling);
        if constexpr (__config.doBasicBlock || __config.doSpecialBasicBlock) {
            tiling.baseM = __config.basicM;
            tiling.baseN = __config.basicN;
            tiling.baseK = __config.basicK;
        }
        if constexpr (__config.doSpecialBasicBlock) {
            tiling.singleCoreM = __config.singleCoreM;
            tiling.singleCoreN = __config.singleCoreN;
            tiling.singleCoreK = __config.singleCoreK;
        }
        if constexpr (__config.iterateOrder != IterateOrder::UNDEF)
            tiling.iterateOrder = (int)__config.iterateOrder;
        __block_size = (uint64_t)tiling.baseM * tiling.baseN;
        __product_size = (uint64_t)tiling.singleCoreM * tiling.singleCoreN;
        __batch_a = __batch_b = tiling.BatchNum;
        __hf32_mode = 0;
        return tiling;
    }
    __aicore__ void __declare(bool isDirect, const TCubeTiling* given) {
        if constexpr (!__go_together<typename A::T, typename B::T>) __unsupported("Matmul<A::T ≠ B::T>");
        if constexpr (__narrow_float<__Result> != __MatmulFloat::None)
            __unsupported("C_TYPE::T = fp8, hifloat8_t");
        if constexpr (Callbacks::DataCopyOutPtr != nullptr) __unsupported("MatmulCallBackFunc<DataCopyOut>");
        if constexpr (!__PolicyOf<Policy>::isBuiltIn) {
            typedef Impl::Detail::MatmulPolicy<constants, Matmul, A, B, C, Bias> Default;
            if (!__replaces_nothing<Policy<constants, Matmul, A, B, C, Bias>, Default>())
                __unsupported("struct … : MatmulPolicy { using … }");
        }
        if constexpr (__config.intraBlockPartSum) __unsupported("MatmulConfig::intraBlockPartSum");
        if constexpr (__config.isCO1Shared) __unsupported("MatmulConfig::isCO1Shared");
        __is_direct |= isDirect;
        __MatmulOptions options = {
            __scalar_number(typename Bias::T),
            __PolicyOf<Policy>::value,
            (__BatchMode)__config.batchMode,
            __is_direct,
            __config.doMultiDataLoad || __config.doSpecialMDL,
            __config.intrinsicsCheck,
            __config.doSpecialMDL || __config.scheduleType == ScheduleType::OUTER_PRODUCT,
            __config.isPartialOutput,
            __config.enableMixDualMaster,
            __config.isA2B2Shared,
            __config.isEnableChannelSplit,
            __config.enableKdimReorderLoad,
            __config.enableRelu,
            !__config.isBiasBatch,
            IsFullStaticTiling(constants),
            __is_constant};
        TCubeTiling tiling = __settle(given);
        __number = __declare_matmul(__matrix_type<A>(__copies_a), __matrix_type<B>(__copies_b),
                                    __matrix_type<C>(false), options,
                                    given != nullptr || IsFullStaticTiling(constants) ? &tiling : nullptr);
    }
    // An object that has not been registered is a MatmulImpl.
    __aicore__ void Init(const TCubeTiling* given, TPipe* pipe = nullptr) {
        if (__number < 0) {
            __declare(true, given);
            return __regist_matmuls(nullptr);
        }
        TCubeTiling tiling = __settle(given);
        __init_matmul(__number, given != nullptr || IsFullStaticTiling(constants) ? &tiling : nullptr);
    }

    template <class T>
    __aicore__ void __set(__Purpose purpose, const GlobalTensor<T>& tensor, bool isTransposed = false) {
        __set_matmul_tensor(__number, purpose, tensor.__address, 0, isTransposed);
    }
    template <class T>
    __aicore__ void __set(__Purpose purpose, const LocalTensor<T>& tensor, bool isTransposed = false) {
        __set_matmul_tensor(__number, purpose, tensor.__address, tensor.GetLength(), isTransposed);
    }
#define __MATMUL_INPUTS(Tensor) \
    __aicore__ void SetTensorA(const Tensor<typename A::T>& a, bool isTransposed = false) { \
        __a = a.__address; \
        __set(__Purpose::A, a, isTransposed); \
    } \
    __aicore__ void SetTensorB(const Tensor<typename B::T>& b, bool isTransposed = false) { \
        __b = b.__address; \
        __set(__Purpose::B, b, isTransposed); \
    } \
    __aicore__ void SetTensorScaleA(const Tensor<fp8_e8m0_t>& scales, bool isTransposed = false) { \
        __set(__Purpose::ScaleA, scales, isTransposed); \
    } \
    __aicore__ void SetTensorScaleB(const Tensor<fp8_e8m0_t>& scales, bool isTransposed = true) { \
        __set(__Purpose::ScaleB, scales, isTransposed); \
    } \
    __aicore__ void SetBias(const Tensor<typename Bias::T>& bias) { \
        if constexpr (__config.enableSetBias) __set(__Purpose::Bias, bias); \
    } \
    __aicore__ void SetQuantVector(const Tensor<uint64_t>& parameters) { \
        __set(__Purpose::QuantVector, parameters); \
    }
    __MATMUL_INPUTS(GlobalTensor)
    __MATMUL_INPUTS(LocalTensor)
    __aicore__ void SetTensorA(typename A::T scalar) {
        uint32_t bits = 0;
        memcpy(&bits, &scalar, sizeof(scalar));
        __set_scalar_a(__number, bits);
    }
    __aicore__ void SetTensorB(typename B::T scalar) { __unsupported("SetTensorB(bScalar)"); }
    __aicore__ void SetSparseIndex(const GlobalTensor<uint8_t>& index) {
        __set(__Purpose::SparseIndex, index);
    }
    __aicore__ void SetQuantScalar(uint64_t parameter) { __set_quant_scalar(__number, parameter); }
    __aicore__ void DisableBias() { __disable_bias(__number); }
    __aicore__ void ClearBias() { DisableBias(); }
    __aicore__ void SetTail(int m = -1, int n = -1, int k = -1) { __set_tail(__number, m, n, k); }
    __aicore__ void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
    __aicore__ void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
    __aicore__ void SetOrgShape(int m, int n, int ka, int kb, int kc = 0) {
        __set_org_shape(__number, m, n, ka, kb, kc);
    }
    __aicore__ void SetHF32(bool isEnabled = false, int32_t transMode = 0) {
        __is_hf32 = isEnabled;
        __hf32_ties_to_zero = transMode == 1;
    }
    // That sets the core's own mode, as SetHF32Mode does. The object takes it up before it multiplies floats.
    __aicore__ void __follow_hf32() {
        if constexpr (std::is_same_v<typename A::T, float>) {
            int mode = __is_hf32 ? 1 + __hf32_ties_to_zero : 0;
            if (mode != __hf32_mode) __set_matmul_hf32(__number, __is_hf32, __hf32_ties_to_zero);
            __hf32_mode = mode;
        }
    }
    __aicore__ void SetUserDefInfo(uint64_t info) { __user_info = info; }
    __aicore__ void SetSelfDefineData(uint64_t data) { __user_data = data; }
    __aicore__ void SetSubBlockIdx(uint8_t index) { __sub_block = index; }
    __aicore__ uint8_t GetSubBlockIdx() { return __is_direct ? __sub_block : __sub_block_idx(); }
    // Either may come before the registration, which on a chip leaves it as it is.
    template <class T>
    __aicore__ void SetWorkspace(const GlobalTensor<T>& workspace) {
        __workspace = workspace.__address;
    }
    template <class T>
    __aicore__ void SetWorkspace(const T* workspace, int bytes) {
        __workspace = workspace;
    }
    // Only the 310P's library needs it.
    __aicore__ void SetLocalWorkspace(const LocalTensor<uint8_t>& buffer) {}
    __aicore__ void End() { __end_matmul(__number); }

    // Makes the copies into L1 that a call asks for. Returns whether it has computed a block.
    __aicore__ bool __finish(int32_t outcome) {
        if constexpr (__copies_a || __copies_b) {
            for (; outcome == 2; outcome = __resume_matmul(__number)) {
                struct {
                    int32_t isB, room, row, column, height, width;
                } copy;
                void* inL1 = __matmul_copy(__number, &copy);
                LocalTensor<int8_t> to(inL1, copy.room);
                if constexpr (__copies_a) {
                    if (!copy.isB) __call(Callbacks::CopyA1Ptr, to, __a, copy);
                }
                if constexpr (__copies_b) {
                    if (copy.isB) __call(Callbacks::CopyB1Ptr, to, __b, copy);
                }
            }
        }
        return outcome == 1;
    }
    template <class To, class From, class... Rest, class Copy>
    __aicore__ void __call(void (*callback)(To, From, Rest...), const LocalTensor<int8_t>& to,
                           const void* from, const Copy& copy) {
        callback(to, (From)(uint64_t)from, copy.row, copy.column, copy.height, copy.width, __user_info,
                 __user_data);
    }
    static constexpr __Completion __completion(bool sync, bool waits) {
        return sync ? __Completion::Synchronous : waits ? __Completion::Signalled : __Completion::Unsignalled;
    }

    template <bool sync = true>
    __aicore__ bool Iterate(bool addsUp = false) {
        if constexpr (!sync) {
            __set_matmul_workspace(__number, __workspace);
            __handed_out = 0;
        }
        __follow_hf32();
        return __finish(__iterate(__number, !sync && !__is_direct, addsUp, nullptr));
    }
    template <bool sync = true, class T>
    __aicore__ bool Iterate(bool addsUp, const LocalTensor<T>& inL0C) {
        __follow_hf32();
        return __finish(__iterate(__number, false, addsUp, inL0C.__address));
    }
#define __MATMUL_OUTPUT(Tensor) \
    template <bool sync = true> \
    __aicore__ void GetTensorC(const Tensor<__Result>& c, uint8_t atomic = 0, bool isSequential = false) { \
        __finish(__get_tensor_c(__number, c.__address, atomic, isSequential)); \
    } \
    template <bool sync = true> \
    __aicore__ void IterateAll(const Tensor<__Result>& c, uint8_t atomic = 0, bool isSequential = false, \
                               bool waits = false, bool isFake = false) { \
        if (isFake && !__is_direct) return __fake_iterate_all(__number, __completion(sync, waits)); \
        __follow_hf32(); \
        __finish(__iterate_all(__number, c.__address, atomic, __completion(sync, waits))); \
    } \
    /* On the cube core the two numbers after C are enPartialSum and enAtomic, and SetBatchNum gives the \
     * batches. */ \
    template <bool sync = true, bool waits = false> \
    __aicore__ void IterateBatch(const Tensor<__Result>& c, uint32_t batchA, uint32_t batchB, \
                                 bool isSequential, uint32_t strideA = 0, uint32_t strideB = 0, \
                                 uint32_t strideC = 0, bool addsUp = false, uint8_t atomic = 0) { \
        if (__is_direct ? batchA : addsUp) __refuse("IterateBatch(enPartialSum = true)"); \
        __MatmulBatches batches = {__is_direct ? __batch_a : batchA, __is_direct ? __batch_b : batchB, \
                                   strideA, strideB, 0}; \
        __follow_hf32(); \
        __iterate_batch(__number, c.__address, __is_direct ? batchB : atomic, isSequential, batches, \
                        __completion(sync, waits)); \
    }
    __MATMUL_OUTPUT(GlobalTensor)
    __MATMUL_OUTPUT(LocalTensor)
    template <bool sync = true>
    __aicore__ void GetTensorC(const GlobalTensor<__Result>& inGm, const LocalTensor<__Result>& inUb,
                               uint8_t atomic = 0, bool isSequential = false) {
        __unsupported("GetTensorC(GlobalTensor, LocalTensor)");
    }
    // After Iterate<false>: the next block, where it is staged.
    template <bool sync = true>
    __aicore__ GlobalTensor<__Result> GetTensorC(uint8_t atomic = 0, bool isSequential = false) {
        GlobalTensor<__Result> block = __from_workspace(__block_size);
        GetTensorC(block, 0, true);
        return block;
    }
    __aicore__ GlobalTensor<__Result> __from_workspace(uint64_t count) {
        GlobalTensor<__Result> part;
        part.SetGlobalBuffer((__Result*)__workspace + __handed_out, count);
        __handed_out += count;
        return part;
    }
    __aicore__ void AsyncGetTensorC(const LocalTensor<__Result>& c) { GetTensorC<false>(c); }
    // Here GetTensorC returns only when its block has arrived.
    __aicore__ void WaitGetTensorC() {}
    __aicore__ void WaitIterateAll() { __wait_iterate_all(__number); }

    __aicore__ void SetBatchNum(int32_t batchA, int32_t batchB) {
        __batch_a = batchA;
        __batch_b = batchB;
    }
    // How many products one Fixpipe takes changes no result.
    __aicore__ void SetNBatchOutNum(int32_t count) {}
    __aicore__ void WaitIterateBatch() { __wait_iterate_all(__number); }
    // C goes to the workspace. Unless the call waits for all rounds, each has a signal for GetBatchTensorC.
    template <bool sync = true, bool waits = false>
    __aicore__ void IterateNBatch(uint32_t rounds, uint32_t batchA, uint32_t batchB, bool isSequential,
                                  uint32_t strideA = 0, uint32_t strideB = 0, uint32_t strideC = 0,
                                  bool addsUp = false, uint8_t atomic = 0) {
        if (!__config.isNBatch) __fail("IterateNBatch: MatmulConfig::isNBatch");
        if (__workspace == nullptr) __fail("IterateNBatch: SetWorkspace");
        if (addsUp) __refuse("IterateNBatch(enPartialSum = true)");
        __handed_out = 0;
        __follow_hf32();
        for (uint32_t round = 0; round < rounds; round++) {
            __Completion completion = !sync && !waits       ? __Completion::Signalled
                                      : round + 1 == rounds ? __completion(sync, waits)
                                                            : __Completion::Unsignalled;
            __iterate_batch(__number, __workspace, atomic, isSequential,
                            {batchA, batchB, strideA, strideB, round}, completion);
        }
    }
    template <bool sync = true>
    __aicore__ GlobalTensor<__Result> GetBatchTensorC(uint32_t batchA, uint32_t batchB,
                                                      bool isSequential = false) {
        __wait_iterate_all(__number);
        return __from_workspace((batchA > batchB ? batchA : batchB) * __product_size);
    }
    template <bool sync = true>
    __aicore__ void GetBatchTensorC(const LocalTensor<__Result>& c, uint32_t batchA, uint32_t batchB,
                                    bool isSequential = false) {
        if constexpr (C::layout == LayoutMode::BSNGD || C::layout == LayoutMode::SBNGD ||
                      C::format != CubeFormat::ND)
            __unsupported("GetBatchTensorC(LocalTensor) (BSNGD, SBNGD, NZ, ND_ALIGN)");
        GlobalTensor<__Result> products = GetBatchTensorC(batchA, batchB);
        DataCopy(c, products, products.GetSize());
    }
    template <bool sync = true, class... Arguments>
    __aicore__ auto GetBatchC(const Arguments&... arguments) {
        return GetBatchTensorC<sync>(arguments...);
    }
};

// What the cube core calls itself. On a vector core its calls do nothing.
template <class A, class B, class C, class Bias = C, const auto& constants = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          MATMUL_POLICY_TEMPLATE_OF(Policy) = Impl::Detail::MatmulPolicy>
struct MatmulImpl : Matmul<A, B, C, Bias, constants, Callbacks, Policy> {
    __aicore__ MatmulImpl() { this->__is_direct = true; }
};

// An object's tiling may be left out, and then comes from Init or from its template arguments.
__aicore__ void __declare_each(bool isDirect) {}
template <class Object, class... Rest>
__aicore__ void __declare_each(bool isDirect, Object& object, Rest&&... rest);
template <class Object, class Next, class... Rest>
__aicore__ void __declare_before(bool isDirect, Object& object, Next&& next, Rest&&... rest) {
    if constexpr (__is_class(std::decay_t<Next>)) {
        object.__declare(isDirect, nullptr);
        __declare_each(isDirect, next, rest...);
    } else {
        object.__declare(isDirect, (const TCubeTiling*)(uint64_t)next);
        __declare_each(isDirect, rest...);
    }
}
template <class Object, class... Rest>
__aicore__ void __declare_each(bool isDirect, Object& object, Rest&&... rest) {
    if constexpr (sizeof...(Rest) == 0) {
        object.__declare(isDirect, nullptr);
    } else {
        __declare_before(isDirect, object, rest...);
    }
}
}
namespace matmul {
using namespace AscendC;
}
