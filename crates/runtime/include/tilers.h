// The host's side of Matmul, whose tiling comes from this project's own tiler, and the shapes of tilers.

namespace matmul_tiling {
using ::CubeFormat;
constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4, C0_SIZE = 16,
                  C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;
// clang-format off
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX
};
enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64,
    DT_DOUBLE, DT_BOOL, DT_STRING, DT_COMPLEX64 = 16, DT_COMPLEX128, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_UINT1,
    DT_INT2, DT_UINT2, DT_BFLOAT16, DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0,
    DT_FLOAT4_E1M2, DT_MAX
};
// clang-format on
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };
struct SysTilingTempBufSize {
    int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};
struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};
struct MatmulConfigParams {
    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
    MatmulConfigParams(int32_t type = 1, bool cachesUb = false,
                       ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse order = MatrixTraverse::NOSET, bool reordersInUb = false)
        : mmConfigType(type),
          enableL1CacheUB(cachesUb),
          scheduleType(schedule),
          traverse(order),
          enVecND2NZ(reordersInUb) {}
};

struct MatmulApiTilingBase {
    __TilerSettings __set;
    // What the last GetTiling has given, and the fields of a batch, which it passes on as they are.
    TCubeTiling __last, __batches;
    // The elements of A in 32 bytes.
    int32_t __fractal_depth = 8;
    bool __is_mx = false;

    MatmulApiTilingBase() {}
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {}
    explicit MatmulApiTilingBase(const PlatformInfo& platform) {
        if (platform.l1Size > 0) __set.l1_bytes = platform.l1Size;
        if (platform.l0CSize > 0) __set.l0c_bytes = platform.l0CSize;
        if (platform.ubSize > 0) __set.ub_bytes = platform.ubSize;
    }
    // Only the size of a type counts, and whether it is an integer.
    static int32_t __scalar(DataType type) {
        switch (type) {
            case DataType::DT_FLOAT: return __scalar_number(float);
            case DataType::DT_FLOAT16: return __scalar_number(half);
            case DataType::DT_INT32: return __scalar_number(int32_t);
            case DataType::DT_BF16:
            case DataType::DT_BFLOAT16: return __scalar_number(bfloat16_t);
            default: return __scalar_number(int8_t);
        }
    }
    static bool __is_in_l1(TPosition position) {
        return position == TPosition::TSCM || position == TPosition::A1 || position == TPosition::B1;
    }
    int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
        __set.input = __scalar(type);
        __set.trans_a = isTransposed != (format == CubeFormat::COLUMN_MAJOR);
        __set.is_int4 =
            type == DataType::DT_INT4 || type == DataType::DT_FLOAT4_E2M1 || type == DataType::DT_FLOAT4_E1M2;
        __set.is_a_nz = format == CubeFormat::NZ;
        __set.is_a_in_l1 = __is_in_l1(position);
        __fractal_depth = __set.is_int4                ? 64
                          : type == DataType::DT_INT8  ? 32
                          : type == DataType::DT_FLOAT ? 8
                                                       : 16;
        return 0;
    }
    int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
        __set.trans_b = isTransposed != (format == CubeFormat::COLUMN_MAJOR);
        __set.is_b_nz = format == CubeFormat::NZ;
        __set.is_b_in_l1 = __is_in_l1(position);
        return 0;
    }
    int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
        __set.output = __scalar(type);
        __set.is_c_in_ub = position >= TPosition::VECIN && position <= TPosition::VECCALC;
        __set.is_c_padded = format == CubeFormat::NZ || format == CubeFormat::ND_ALIGN;
        return 0;
    }
    int32_t SetBiasType(TPosition position, CubeFormat format, DataType type) {
        __set.bias = __scalar(type);
        return 0;
    }
    int32_t SetDequantType(DequantType type) {
        __set.has_quant_vector = type == DequantType::TENSOR;
        return 0;
    }
    int32_t SetSparse(bool isSparse = false) {
        __set.is_sparse = isSparse;
        return 0;
    }
    int32_t SetMadType(MatrixMadType type) {
        __is_mx = type == MatrixMadType::MXMODE;
        return 0;
    }
    // The tiler leaves no room for the scales, so where they lie changes nothing.
    int32_t SetScaleAType(TPosition position, CubeFormat format, bool isTransposed = false) { return 0; }
    int32_t SetScaleBType(TPosition position, CubeFormat format, bool isTransposed = true) { return 0; }
#define __SET_LAYOUT(X, S, D) \
    int32_t Set##X##Layout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { \
        if (b <= 0 || s <= 0 || n <= 0 || g <= 0 || d <= 0) return -1; \
        __batches.X##LayoutInfoB = b; \
        __batches.X##LayoutInfo##S = s; \
        __batches.X##LayoutInfoN = n; \
        __batches.X##LayoutInfoG = g; \
        __batches.X##LayoutInfo##D = d; \
        return 0; \
    }
    __SET_LAYOUT(A, S, D)
    __SET_LAYOUT(B, S, D)
    __SET_LAYOUT(C, S1, S2)
    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
        if (SetALayout(batchA, m, 1, 1, k) != 0 || SetBLayout(batchB, n, 1, 1, k) != 0) return -1;
        return SetCLayout(batchA > batchB ? batchA : batchB, m, 1, 1, n);
    }
    int32_t SetBatchNum(int32_t batches) {
        if (batches <= 0) return -1;
        __batches.BatchNum = batches;
        return 0;
    }
    int32_t SetShape(int32_t m, int32_t n, int32_t k) {
        __set.m = m;
        __set.n = n;
        __set.k = k;
        return 0;
    }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
        __set.org_m = m;
        __set.org_n = n;
        __set.org_ka = ka;
        __set.org_kb = kb;
        return 0;
    }
    int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
        // It sets one extent after another, and stops at the first that is no whole number of fractals.
        if (m == 0 || n == 0 || k == 0 || (m != -1 && m % 16 != 0)) return -1;
        if (m != -1) __set.base_m = m;
        if (n != -1 && n % 16 != 0) return -1;
        if (n != -1) __set.base_n = n;
        if (k != -1 && k % __fractal_depth != 0) return -1;
        if (k != -1) __set.base_k = k;
        return 0;
    }
    int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t bt = -1) {
        __set.l1_bytes = l1;
        __set.l0c_bytes = l0c;
        __set.ub_bytes = ub;
        __set.bias_table_bytes = bt;
        return 0;
    }
    int32_t SetTraverse(MatrixTraverse order) {
        __set.iterate_order = (int32_t)order - 1;
        return 0;
    }
    int32_t EnableBias(bool hasBias = false) {
        __set.has_bias = hasBias;
        return 0;
    }
    int32_t SetBias(bool hasBias = false) { return EnableBias(hasBias); }
    // Huawei's pages call these two unsupported.
    int32_t SetDoubleBuffer(bool a, bool b, bool c, bool bias, bool toNz = true, bool toNd = true) {
        return 0;
    }
    int32_t SetSplitRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                          int32_t minN = -1, int32_t minK = -1) {
        return 0;
    }
    // The tiling is legal under both templates.
    void SetMatmulConfigParams(int32_t type = 1, bool cachesUb = false,
                               ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse order = MatrixTraverse::NOSET, bool reordersInUb = false) {
        __set.keeps_a = schedule == ScheduleType::N_BUFFER_33;
        if (order != MatrixTraverse::NOSET) SetTraverse(order);
    }
    void SetMatmulConfigParams(const MatmulConfigParams& given) {
        SetMatmulConfigParams(given.mmConfigType, given.enableL1CacheUB, given.scheduleType, given.traverse);
    }
    bool EnableL1BankConflictOptimise() { return false; }
    int64_t GetTiling(TCubeTiling& tiling) {
        // A base block has to have whole pairs of scales.
        __TilerSettings settings = __set;
        if (__is_mx && settings.base_k < 0) settings.base_k = 64;
        // Like Huawei's tiler, which prefers to cut the rows of B into pieces of 256 bytes.
        if (__is_mx && settings.align_n < 0 && !settings.trans_b && !settings.is_b_nz)
            settings.align_n = settings.is_int4 ? 512 : 256;
        if (!__matmul_tiling(settings, &__last)) return -1;
        size_t first = (char*)&__last.ALayoutInfoB - (char*)&__last;
        memcpy((char*)&__last + first, (char*)&__batches + first, sizeof(TCubeTiling) - first);
        tiling = __last;
        return 0;
    }
    int32_t GetBaseM() const { return __last.baseM; }
    int32_t GetBaseN() const { return __last.baseN; }
    int32_t GetBaseK() const { return __last.baseK; }
};

struct MatmulApiTiling : MatmulApiTilingBase {
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

struct BatchMatmulTiling : MatmulApiTilingBase {
    using MatmulApiTilingBase::MatmulApiTilingBase;
    // One core takes the whole batch.
    int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across, int32_t& batchesM, int32_t& batchesN) {
        cores = down = across = batchesM = batchesN = 1;
        return 0;
    }
};

struct MultiCoreMatmulTiling : MatmulApiTilingBase {
    using MatmulApiTilingBase::MatmulApiTilingBase;
    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                           int32_t minN = -1, int32_t minK = -1) {
        __set.most_m = maxM;
        __set.most_n = maxN;
        __set.most_k = maxK;
        __set.least_m = minM;
        __set.least_n = minN;
        __set.least_k = minK;
        return 0;
    }
    int32_t SetDim(int32_t cores) {
        __set.cores = cores;
        return 0;
    }
    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
        if (m > 0) __set.single_m = m;
        if (n > 0) __set.single_n = n;
        if (k > 0) __set.single_k = k;
        return 0;
    }
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) {
        if (m > 0) __set.align_m = m;
        if (n > 0) __set.align_n = n;
        if (k > 0) __set.align_k = k;
        return 0;
    }
    void EnableMultiCoreSplitK(bool splits) { __set.may_split_k = splits; }
    void SetSplitK(bool splits) { __set.may_split_k = splits; }
    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) {
        m = __last.singleCoreM;
        n = __last.singleCoreN;
        k = __last.singleCoreK;
        return 0;
    }
    int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across) {
        cores = __last.usedCoreNum;
        down = (__last.M + __last.singleCoreM - 1) / __last.singleCoreM;
        across = (__last.N + __last.singleCoreN - 1) / __last.singleCoreN;
        return 0;
    }
};
}

// What a tiling takes of L1 and L0C. Only the 310P's library needs room in UB.
inline int32_t MatmulGetTmpBufSize(TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
    return 0;
}
#define __TMP_BUF_SIZE(name) \
    inline int32_t name(TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) { \
        return MatmulGetTmpBufSize(tiling, sizes); \
    }
__TMP_BUF_SIZE(MatmulGetTmpBufSizeV2)
__TMP_BUF_SIZE(MultiCoreMatmulGetTmpBufSize)
__TMP_BUF_SIZE(MultiCoreMatmulGetTmpBufSizeV2)
__TMP_BUF_SIZE(BatchMatmulGetTmpBufSize)
__TMP_BUF_SIZE(BatchMatmulGetTmpBufSizeV2)

namespace ge {
struct Shape {
    std::vector<int64_t> __dims;
    Shape() {}
    explicit Shape(const std::vector<int64_t>& dims) : __dims(dims) {}
    std::vector<int64_t> GetDims() const { return __dims; }
    size_t GetDimNum() const { return __dims.size(); }
    int64_t GetDim(size_t axis) const { return __dims[axis]; }
    int64_t GetShapeSize() const {
        int64_t size = 1;
        for (int64_t dim : __dims) size *= dim;
        return size;
    }
};
}
