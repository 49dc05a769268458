// The host's side of Matmul, whose tiling comes from this project's own tiler, and the shapes of tilers.

namespace matmul_tiling {
using ::CubeFormat;
enum class TPosition {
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
    TSCM = 14
};
enum class DataType { DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_BF16 = 27, DT_BFLOAT16 = 27 };
enum class MatrixTraverse { NOSET, FIRSTM, FIRSTN };

struct MatmulApiTiling {
    __TilerSettings __set;
    TCubeTiling __last;
    // The elements of A in 32 bytes.
    int32_t __fractal_depth = 8;

    MatmulApiTiling() {}
    explicit MatmulApiTiling(const platform_ascendc::PlatformAscendC& platform) {}
    static int32_t __scalar(DataType type) {
        switch (type) {
            case DataType::DT_FLOAT: return __scalar_number(float);
            case DataType::DT_FLOAT16: return __scalar_number(half);
            case DataType::DT_INT8: return __scalar_number(int8_t);
            case DataType::DT_INT32: return __scalar_number(int32_t);
            default: return __scalar_number(bfloat16_t);
        }
    }
    int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
        __set.input = __scalar(type);
        __set.trans_a = isTransposed;
        __fractal_depth = type == DataType::DT_INT8 ? 32 : type == DataType::DT_FLOAT ? 8 : 16;
        return 0;
    }
    int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
        __set.trans_b = isTransposed;
        return 0;
    }
    int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
        __set.output = __scalar(type);
        __set.is_c_in_ub = position != TPosition::GM;
        return 0;
    }
    int32_t SetBiasType(TPosition position, CubeFormat format, DataType type) {
        __set.bias = __scalar(type);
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
    // Huawei's does nothing either.
    int32_t SetDoubleBuffer(bool a, bool b, bool c, bool bias, bool toNz = true, bool toNd = true) { return 0; }
    // The tiling is legal under both templates.
    void SetMatmulConfigParams(int32_t type = 1) {}
    int64_t GetTiling(TCubeTiling& tiling) {
        if (!__matmul_tiling(__set, &__last)) return -1;
        tiling = __last;
        return 0;
    }
    int32_t GetBaseM() const { return __last.baseM; }
    int32_t GetBaseN() const { return __last.baseN; }
    int32_t GetBaseK() const { return __last.baseK; }
};

struct MultiCoreMatmulTiling : MatmulApiTiling {
    MultiCoreMatmulTiling() {}
    explicit MultiCoreMatmulTiling(const platform_ascendc::PlatformAscendC& platform) {}
    int32_t SetDim(int32_t cores) {
        __set.cores = cores;
        return 0;
    }
    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
        __set.single_m = m;
        __set.single_n = n;
        __set.single_k = k;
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
