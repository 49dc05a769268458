// The Matmul object. Its state is the device's; here it is only a number.

enum class LayoutMode { NONE, NORMAL, BSNGD, SBNGD, BNGS1S2 };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
// Options that only tune the speed are accepted, and change nothing here.
struct MatmulConfig {
    bool doMultiDataLoad = false, intrinsicsCheck = false, enUnitFlag = false, enableSetBias = true,
         enableKdimReorderLoad = false;
    uint32_t doMTE2Preload = 0;
    bool isA2B2Shared = false, isEnableChannelSplit = false, isPartialOutput = false,
         enableMixDualMaster = false;
};
constexpr MatmulConfig GetNormalConfig(bool checksIntrinsics = false) { return {}; }
constexpr MatmulConfig GetMDLConfig(bool checksIntrinsics = false, bool loopsOverBatches = false,
                                    uint32_t preload = 0) {
    return {true};
}
constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig();

#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
    { \
        AscendC::__declare_each(__VA_ARGS__); \
        __regist_matmuls(workspace); \
    }

namespace AscendC {
using ::CubeFormat;
using ::LayoutMode;

template <TPosition position, CubeFormat order, class Element, bool isTransposed = false,
          LayoutMode batches = LayoutMode::NONE, bool isShared = false, TPosition source = TPosition::GM>
struct MatmulType {
    typedef Element T;
    static constexpr TPosition pos = position;
    static constexpr CubeFormat format = order;
    static constexpr LayoutMode layout = batches;
    static constexpr TPosition srcPos = source;
    static constexpr bool isTrans = isTransposed, ibShare = isShared,
                          __is_batch = batches != LayoutMode::NONE;
};
template <auto copyOut = nullptr, auto copyA = nullptr, auto copyB = nullptr>
struct MatmulCallBackFunc {};
namespace Impl {
namespace Detail {
struct MatmulPolicy {};
struct SplitMMatmulPolicy {};
}
}

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>, class Policy = Impl::Detail::MatmulPolicy>
struct Matmul {
    int __number = -1;
    const void* __workspace = nullptr;

    __aicore__ void __declare(const TCubeTiling* tiling) {
        if constexpr (A::pos != TPosition::GM || B::pos != TPosition::GM)
            __unsupported("MatmulType<TPosition ≠ GM> (A, B)");
        if constexpr (A::format != CubeFormat::ND || B::format != CubeFormat::ND)
            __unsupported("MatmulType<CubeFormat ≠ ND> (A, B)");
        if constexpr (C::pos != TPosition::GM && !__is_in_ub(C::pos)) __unsupported("MatmulType<TSCM> (C)");
        if constexpr (C::format != CubeFormat::ND && C::format != CubeFormat::ND_ALIGN)
            __unsupported("MatmulType<CubeFormat::NZ> (C)");
        if constexpr (A::__is_batch || B::__is_batch || C::__is_batch)
            __unsupported("MatmulType<LayoutMode>");
        if constexpr (!std::is_same_v<typename A::T, typename B::T>) __unsupported("Matmul<A::T ≠ B::T>");
        if constexpr (!std::is_same_v<Callbacks, MatmulCallBackFunc<>>) __unsupported("MatmulCallBackFunc");
        if constexpr (config.isA2B2Shared) __unsupported("MatmulConfig::isA2B2Shared");
        if constexpr (config.isEnableChannelSplit) __unsupported("MatmulConfig::isEnableChannelSplit");
        if constexpr (config.isPartialOutput) __unsupported("MatmulConfig::isPartialOutput");
        if constexpr (config.enableMixDualMaster) __unsupported("MatmulConfig::enableMixDualMaster");
        // Sharing both operands is what splits a block in UB, whatever the policy says.
        constexpr bool splitsM = A::ibShare && B::ibShare && __is_in_ub(C::pos);
        if constexpr (std::is_same_v<Policy, Impl::Detail::SplitMMatmulPolicy> && !splitsM)
            __unsupported("SplitMMatmulPolicy<IBSHARE = false>");
        if constexpr ((A::ibShare || B::ibShare) && !splitsM) __unsupported("MatmulType<IBSHARE = true>");
        // The tiling may lie in GM, which a row does not read.
        TCubeTiling own;
        if (tiling != nullptr) own = *tiling;
        __MatmulOptions options = {__scalar_number(typename A::T),
                                   __scalar_number(typename C::T),
                                   __scalar_number(typename Bias::T),
                                   A::isTrans,
                                   B::isTrans,
                                   C::format == CubeFormat::ND_ALIGN,
                                   config.doMultiDataLoad,
                                   splitsM};
        __number = __declare_matmul(options, tiling == nullptr ? nullptr : &own);
    }
    __aicore__ void Init(const TCubeTiling* tiling, TPipe* pipe = nullptr) {
        TCubeTiling own = *tiling;
        if (__number >= 0) {
            __init_matmul(__number, &own);
        } else {
            __declare(tiling);
            __regist_matmuls(GetSysWorkSpacePtr());
        }
    }
    __aicore__ void SetTensorA(const GlobalTensor<typename A::T>& a, bool isTransposed = false) {
        __set_tensor_a(__number, a.__address, isTransposed);
    }
    __aicore__ void SetTensorB(const GlobalTensor<typename B::T>& b, bool isTransposed = false) {
        __set_tensor_b(__number, b.__address, isTransposed);
    }
    __aicore__ void SetBias(const GlobalTensor<typename Bias::T>& bias) {
        if (config.enableSetBias) {
            __set_bias(__number, bias.__address);
        } else {
            __disable_bias(__number);
        }
    }
    template <class T>
    __aicore__ void SetTensorA(const LocalTensor<T>& a, bool isTransposed = false) {
        __unsupported("SetTensorA(LocalTensor)");
    }
    template <class T>
    __aicore__ void SetTensorB(const LocalTensor<T>& b, bool isTransposed = false) {
        __unsupported("SetTensorB(LocalTensor)");
    }
    template <class T>
    __aicore__ void SetBias(const LocalTensor<T>& bias) {
        __unsupported("SetBias(LocalTensor)");
    }
    __aicore__ void DisableBias() { __disable_bias(__number); }
    __aicore__ void ClearBias() { DisableBias(); }
    __aicore__ void SetTail(int m = -1, int n = -1, int k = -1) { __set_tail(__number, m, n, k); }
    __aicore__ void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
    __aicore__ void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
    __aicore__ void SetOrgShape(int m, int n, int ka, int kb, int kc = 0) {
        __set_org_shape(__number, m, n, ka, kb, kc);
    }
    __aicore__ void End() { __end_matmul(__number); }

    template <bool sync = true>
    __aicore__ bool Iterate(bool addsUp = false) {
        if (addsUp) __refuse("Iterate(enPartialSum = true)");
        if constexpr (!sync) __set_matmul_workspace(__number, __workspace);
        return __iterate(__number, sync);
    }
#define __MATMUL_OUTPUT(Tensor) \
    template <bool sync = true> \
    __aicore__ void GetTensorC(const Tensor<typename C::T>& c, uint8_t atomic = 0, \
                               bool isSequential = false) { \
        __get_tensor_c(__number, c.__address, atomic, isSequential); \
    } \
    template <bool sync = true> \
    __aicore__ void IterateAll(const Tensor<typename C::T>& c, uint8_t atomic = 0, \
                               bool isSequential = false, bool waits = false, bool isFake = false) { \
        __Completion completion = sync    ? __Completion::Synchronous \
                                  : waits ? __Completion::Signalled \
                                          : __Completion::Unsignalled; \
        if (isFake) return __fake_iterate_all(__number, completion); \
        __iterate_all(__number, c.__address, atomic, isSequential, completion); \
    }
    __MATMUL_OUTPUT(GlobalTensor)
    __MATMUL_OUTPUT(LocalTensor)

    __aicore__ void WaitIterateAll() { __wait_iterate_all(__number); }
    template <class T>
    __aicore__ void SetWorkspace(const GlobalTensor<T>& workspace) {
        SetWorkspace(workspace.__address, 0);
    }
    // It may come before the registration, which on a chip leaves it as it is.
    template <class T>
    __aicore__ void SetWorkspace(const T* workspace, int bytes) {
        __workspace = workspace;
    }

    // The model needs neither.
    __aicore__ void SetSubBlockIdx(uint8_t index) {}
    __aicore__ void SetLocalWorkspace(const LocalTensor<uint8_t>& buffer) {}
};

template <class A>
__aicore__ void __declare_each(A& a, const TCubeTiling* tiling = nullptr) {
    a.__declare(tiling);
}
template <class A, class B>
__aicore__ void __declare_each(A& a, const TCubeTiling* ta, B& b, const TCubeTiling* tb) {
    a.__declare(ta);
    b.__declare(tb);
}
template <class A, class B, class C>
__aicore__ void __declare_each(A& a, const TCubeTiling* ta, B& b, const TCubeTiling* tb, C& c,
                               const TCubeTiling* tc) {
    __declare_each(a, ta, b, tb);
    c.__declare(tc);
}
template <class A, class B, class C, class D>
__aicore__ void __declare_each(A& a, const TCubeTiling* ta, B& b, const TCubeTiling* tb, C& c,
                               const TCubeTiling* tc, D& d, const TCubeTiling* td) {
    __declare_each(a, ta, b, tb, c, tc);
    d.__declare(td);
}
}
namespace matmul {
using namespace AscendC;
}
