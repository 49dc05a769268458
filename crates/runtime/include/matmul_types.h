// The template arguments of a Matmul object: the types of its matrices, its callbacks and its policy.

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
    static constexpr bool isTrans = isTransposed, ibShare = isShared, __is_sparse = false, __has_scales = false;
};
template <TPosition position, TPosition scales, CubeFormat order, class Element, bool isTransposed = false,
          TPosition source = TPosition::GM, CubeFormat scaleOrder = order,
          bool areScalesTransposed = isTransposed, TPosition scaleSource = source>
struct MatmulTypeWithScale
    : MatmulType<position, order, Element, isTransposed, LayoutMode::NONE, false, source> {
    static constexpr TPosition scalePosition = scales, srcScalePos = scaleSource;
    static constexpr CubeFormat scaleFormat = scaleOrder;
    static constexpr bool isScaleTrans = areScalesTransposed, __has_scales = true;
};
template <TPosition position, TPosition index, CubeFormat order, class Element, bool isTransposed = false,
          LayoutMode batches = LayoutMode::NONE, bool isShared = false>
struct SparseMatmulType : MatmulType<position, order, Element, isTransposed, batches, isShared> {
    static constexpr TPosition indexPosition = index;
    static constexpr bool __is_sparse = true;
};

// The type in which the cube sums products of T.
template <class T>
struct GetMmDstType {
    typedef std::conditional_t<std::is_same_v<T, int8_t> || std::is_same_v<T, int4b_t>, int32_t, float> Type;
};
constexpr bool PhyPosIsGM(TPosition position) { return position == TPosition::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

template <auto copyOut = nullptr, auto copyA = nullptr, auto copyB = nullptr>
struct MatmulCallBackFunc {
    static constexpr auto DataCopyOutPtr = copyOut;
    static constexpr auto CopyA1Ptr = copyA;
    static constexpr auto CopyB1Ptr = copyB;
};

#define __POLICY_PARAMETERS const auto &config, class Object, class A, class B, class C, class Bias
#define MATMUL_POLICY_TEMPLATE_OF(name) \
    template <const auto&, class, class, class, class, class> \
    class name
#define MATMUL_POLICY_DEFAULT_OF(policy) \
    MATMUL_POLICY_TEMPLATE_OF(MATMUL_POLICY) = AscendC::Impl::Detail::policy
// The parts of the library that a policy of the kernel's own can replace. This library does not have them.
struct __Modules {
    typedef __Modules L0cT, Context, CubeOutBuffer, CopyCubeOut, CopyCubeInA, CopyCubeInB, CubeInBufferA,
        CubeInBufferB, Scheduler, BatchScheduler, BiasScheduler;
    typedef uint64_t UserDefDataType;
};
template <MATMUL_POLICY_TEMPLATE_OF(Policy)>
struct __PolicyOf {
    static constexpr bool isBuiltIn = false;
    static constexpr __MatmulPolicy value = __MatmulPolicy::Default;
};
#define __MATMUL_POLICY(Name, number) \
    namespace Impl { \
    namespace Detail { \
    template <__POLICY_PARAMETERS> \
    struct Name : __Modules {}; \
    } \
    } \
    template <> \
    struct __PolicyOf<Impl::Detail::Name> { \
        static constexpr bool isBuiltIn = true; \
        static constexpr __MatmulPolicy value = __MatmulPolicy::number; \
    };
__MATMUL_POLICY(MatmulPolicy, Default)
__MATMUL_POLICY(MatmulWithScalePolicy, Default)
__MATMUL_POLICY(SplitMMatmulPolicy, SplitM)
__MATMUL_POLICY(SplitNMatmulPolicy, SplitN)
__MATMUL_POLICY(TrianUpperMatmulPolicy, UpperTriangle)
__MATMUL_POLICY(TrianLowerMatmulPolicy, LowerTriangle)
__MATMUL_POLICY(NBuffer33MatmulPolicy, NBuffer33)
// Whether a policy only gives the default one another name.
template <class Own, class Default>
__aicore__ constexpr bool __replaces_nothing() {
#define __KEEPS(name) std::is_same_v<typename Own::name, typename Default::name>
    if constexpr (!std::is_base_of_v<Default, Own>)
        return false;
    else
        return __KEEPS(L0cT) && __KEEPS(Context) && __KEEPS(CubeOutBuffer) && __KEEPS(CopyCubeOut) &&
               __KEEPS(CopyCubeInA) && __KEEPS(CopyCubeInB) && __KEEPS(CubeInBufferA) &&
               __KEEPS(CubeInBufferB) && __KEEPS(Scheduler) && __KEEPS(BatchScheduler) &&
               __KEEPS(BiasScheduler) && __KEEPS(UserDefDataType);
}
namespace Impl {
constexpr int32_t QUEUE_DEPTH = 1;
}

template <class T>
constexpr __MatmulFloat __narrow_float = std::is_same_v<T, float8_e4m3_t>     ? __MatmulFloat::E4M3
                                         : std::is_same_v<T, float8_e5m2_t>   ? __MatmulFloat::E5M2
                                         : std::is_same_v<T, hifloat8_t>      ? __MatmulFloat::HiFloat8
                                         : std::is_same_v<T, float4_e2m1x2_t> ? __MatmulFloat::E2M1
                                         : std::is_same_v<T, float4_e1m2x2_t> ? __MatmulFloat::E1M2
                                                                              : __MatmulFloat::None;
// The two 8-bit floats go with each other, and so do the two 4-bit ones.
template <class T>
constexpr bool __has_a_sibling =
    __narrow_float<T> != __MatmulFloat::None && __narrow_float<T> != __MatmulFloat::HiFloat8;
template <class A, class B>
constexpr bool __go_together =
    std::is_same_v<A, B> || (__has_a_sibling<A> && __has_a_sibling<B> && __bits_in<A> == __bits_in<B>);

__aicore__ constexpr __MatmulHome __home_at(TPosition position) {
    return PhyPosIsUB(position)    ? __MatmulHome::Ub
           : PhyPosIsL1(position)  ? __MatmulHome::L1
           : PhyPosIsL0C(position) ? __MatmulHome::L0C
                                   : __MatmulHome::Gm;
}
template <class Type>
__aicore__ __MatrixType __matrix_type(bool hasCallback) {
    typedef typename Type::T T;
    constexpr bool isNarrow = std::is_same_v<T, int4b_t> || __narrow_float<T> != __MatmulFloat::None;
    if constexpr (__is_class(T) && !isNarrow) __unsupported("MatmulType<fp8_e8m0_t, mx_fp8_*>");
    __MatmulHome scaleHome = __MatmulHome::Gm;
    CubeFormat scaleFormat = CubeFormat::ND;
    if constexpr (Type::__has_scales) {
        scaleHome = __home_at(Type::scalePosition);
        scaleFormat = Type::scaleFormat;
    }
    return {isNarrow ? __scalar_number(int8_t) : __scalar_number(T),
            __home_at(Type::pos),
            (__CubeFormat)Type::format,
            (__LayoutMode)Type::layout,
            Type::isTrans,
            Type::ibShare,
            __bits_in<T> == 4 || Type::__is_sparse,
            hasCallback,
            __narrow_float<T>,
            Type::__has_scales,
            scaleHome,
            (__CubeFormat)scaleFormat};
}
}
