// The compiler's own vector functions on A2 and the 310P, as far as their uses in asc-devkit's impl/basic_api
// show their meaning. Each is the instruction of an Ascend C call, under the mask register, and findings use
// that call's name.

#if __NPU_ARCH__ == 2201 || __NPU_ARCH__ == 2002
__aicore__ void set_mask_count() { __set_mask_count(); }
__aicore__ void set_mask_norm() { __set_mask_norm(); }
__aicore__ void set_vector_mask(uint64_t high, uint64_t low) { __set_mask(high, low); }
__aicore__ void set_deqscale(half scale) { __set_deq_scale(scale); }
__aicore__ void set_cmpmask(const void* src) {
    __unary(__Op::SetCmpMask, __scalar_number(uint8_t), src, nullptr, AscendC::__by_count(0));
}
__aicore__ void get_cmpmask(void* dst) {
    __unary(__Op::GetCmpMask, __scalar_number(uint8_t), dst, nullptr, AscendC::__by_count(0));
}
__aicore__ int64_t get_acc_val() { return AscendC::__special<int64_t>(__Special::Sum); }
__aicore__ int64_t get_max_min_cnt() { return AscendC::__special<int64_t>(__Special::Extreme); }
__aicore__ int64_t get_rsvd_cnt() { return AscendC::__special<int64_t>(__Special::Kept); }

#define __UNARY_STRIDES \
    uint8_t repeat, uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat
#define __UNARY_LANES AscendC::__by_strides(false, {}, repeat, dstBlock, dstRepeat, srcBlock, srcRepeat)
#define __BINARY_STRIDES \
    uint8_t repeat, uint8_t dstBlock, uint8_t aBlock, uint8_t bBlock, uint8_t dstRepeat, uint8_t aRepeat, \
        uint8_t bRepeat
#define __BINARY_LANES \
    AscendC::__by_strides(false, {}, repeat, dstBlock, dstRepeat, aBlock, aRepeat, bBlock, bRepeat)
// A scalar is converted to the type of the tensors.
template <class T>
using __Lane = std::enable_if_t<true, T>;

#define __BUILTIN_UNARY(name, op) \
    template <class T> \
    __aicore__ void name(T* dst, const T* src, __UNARY_STRIDES) { \
        __unary(__Op::op, __scalar_number(T), dst, src, __UNARY_LANES); \
    }
__BUILTIN_UNARY(vabs, Abs)
__BUILTIN_UNARY(vexp, Exp)
__BUILTIN_UNARY(vln, Ln)
__BUILTIN_UNARY(vsqrt, Sqrt)
__BUILTIN_UNARY(vrsqrt, Rsqrt)
__BUILTIN_UNARY(vrec, Reciprocal)
__BUILTIN_UNARY(vrelu, Relu)
__BUILTIN_UNARY(vnot, Not)
__BUILTIN_UNARY(vcopy, Copy)

#define __BUILTIN_BINARY(name, op) \
    template <class D, class T> \
    __aicore__ void name(D* dst, const T* a, const T* b, __BINARY_STRIDES) { \
        __binary(__Op::op, __scalar_number(D), dst, __scalar_number(T), a, b, __BINARY_LANES); \
    }
__BUILTIN_BINARY(vadd, Add)
__BUILTIN_BINARY(vsub, Sub)
__BUILTIN_BINARY(vmul, Mul)
__BUILTIN_BINARY(vdiv, Div)
__BUILTIN_BINARY(vmax, Max)
__BUILTIN_BINARY(vmin, Min)
__BUILTIN_BINARY(vand, And)
__BUILTIN_BINARY(vor, Or)
__BUILTIN_BINARY(vmla, MulAddDst)
__BUILTIN_BINARY(vmadd, FusedMulAdd)
__BUILTIN_BINARY(vmaddrelu, MulAddRelu)
__BUILTIN_BINARY(vaddrelu, AddRelu)
__BUILTIN_BINARY(vsubrelu, SubRelu)

// Some take two more switches, which Huawei's own calls leave off.
#define __BUILTIN_WITH_SCALAR(name, op) \
    template <class D, class T> \
    __aicore__ void name(D* dst, const T* src, __Lane<T> scalar, __UNARY_STRIDES, bool first = false, \
                         bool second = false) { \
        if (first || second) __refuse(#name "(…, true)"); \
        __with_scalar(__Op::op, __scalar_number(D), dst, __scalar_number(T), src, &scalar, __UNARY_LANES); \
    }
__BUILTIN_WITH_SCALAR(vadds, Adds)
__BUILTIN_WITH_SCALAR(vmuls, Muls)
__BUILTIN_WITH_SCALAR(vmaxs, Maxs)
__BUILTIN_WITH_SCALAR(vmins, Mins)
__BUILTIN_WITH_SCALAR(vlrelu, LeakyRelu)
__BUILTIN_WITH_SCALAR(vaxpy, Axpy)
__BUILTIN_WITH_SCALAR(vshl, ShiftLeft)
__BUILTIN_WITH_SCALAR(vshr, ShiftRight)
template <class T>
__aicore__ void vector_dup(T* dst, __Lane<T> scalar, __UNARY_STRIDES) {
    __fill(__Op::Duplicate, __scalar_number(T), dst, &scalar, __UNARY_LANES);
}
template <class T>
__aicore__ void vbrcb(T* dst, const T* src, uint16_t dstBlock, uint16_t dstRepeat, uint8_t repeat) {
    __unary(__Op::Brcb, __scalar_number(T), dst, src,
            AscendC::__by_strides(false, {}, repeat, dstBlock, dstRepeat));
}
template <class T>
__aicore__ void vtranspose(T* dst, const T* src) {
    __unary(__Op::Transpose, __scalar_number(T), dst, src, AscendC::__by_count(256));
}

// A cast is named by its two types and a letter for its rounding.
#define __BUILTIN_CAST(name, T, D, mode) \
    __aicore__ void name(D* dst, const T* src, __UNARY_STRIDES) { \
        __cast(__Op::Cast, __scalar_number(D), dst, __scalar_number(T), src, __RoundMode::mode, \
               __UNARY_LANES); \
    }
#define __BUILTIN_CASTS(T, D, rint, floor, ceil, round, trunc) \
    __BUILTIN_CAST(rint, T, D, Rint) \
    __BUILTIN_CAST(floor, T, D, Floor) \
    __BUILTIN_CAST(ceil, T, D, Ceil) \
    __BUILTIN_CAST(round, T, D, Round) \
    __BUILTIN_CAST(trunc, T, D, Trunc)
__BUILTIN_CASTS(bfloat16_t, int32_t, vconv_bf162s32r, vconv_bf162s32f, vconv_bf162s32c, vconv_bf162s32a,
                vconv_bf162s32z)
__BUILTIN_CASTS(half, int16_t, vconv_f162s16r, vconv_f162s16f, vconv_f162s16c, vconv_f162s16a, vconv_f162s16z)
__BUILTIN_CASTS(half, int32_t, vconv_f162s32r, vconv_f162s32f, vconv_f162s32c, vconv_f162s32a, vconv_f162s32z)
__BUILTIN_CASTS(half, int8_t, vconv_f162s8r, vconv_f162s8f, vconv_f162s8c, vconv_f162s8a, vconv_f162s8z)
__BUILTIN_CASTS(half, uint8_t, vconv_f162u8r, vconv_f162u8f, vconv_f162u8c, vconv_f162u8a, vconv_f162u8z)
__BUILTIN_CASTS(float32_t, bfloat16_t, vconv_f322bf16r, vconv_f322bf16f, vconv_f322bf16c, vconv_f322bf16a,
                vconv_f322bf16z)
__BUILTIN_CASTS(float32_t, half, vconv_f322f16r, vconv_f322f16f, vconv_f322f16c, vconv_f322f16a,
                vconv_f322f16z)
__BUILTIN_CASTS(float32_t, float32_t, vconv_f322f32r, vconv_f322f32f, vconv_f322f32c, vconv_f322f32a,
                vconv_f322f32z)
__BUILTIN_CASTS(float32_t, int16_t, vconv_f322s16r, vconv_f322s16f, vconv_f322s16c, vconv_f322s16a,
                vconv_f322s16z)
__BUILTIN_CASTS(float32_t, int32_t, vconv_f322s32r, vconv_f322s32f, vconv_f322s32c, vconv_f322s32a,
                vconv_f322s32z)
__BUILTIN_CASTS(float32_t, int64_t, vconv_f322s64r, vconv_f322s64f, vconv_f322s64c, vconv_f322s64a,
                vconv_f322s64z)
__BUILTIN_CASTS(int16_t, half, vconv_s162f16r, vconv_s162f16f, vconv_s162f16c, vconv_s162f16a, vconv_s162f16z)
__BUILTIN_CASTS(int32_t, float32_t, vconv_s322f32r, vconv_s322f32f, vconv_s322f32c, vconv_s322f32a,
                vconv_s322f32z)
__BUILTIN_CASTS(int64_t, float32_t, vconv_s642f32r, vconv_s642f32f, vconv_s642f32c, vconv_s642f32a,
                vconv_s642f32z)
__BUILTIN_CAST(vconv_bf162f32, bfloat16_t, float32_t, None)
__BUILTIN_CAST(vconv_f162f32, half, float32_t, None)
__BUILTIN_CAST(vconv_f162s8, half, int8_t, None)
__BUILTIN_CAST(vconv_f162u8, half, uint8_t, None)
__BUILTIN_CAST(vconv_f322f16, float32_t, half, None)
__BUILTIN_CAST(vconv_s162f16, int16_t, half, None)
__BUILTIN_CAST(vconv_s162f32, int16_t, float32_t, None)
__BUILTIN_CAST(vconv_s322f32, int32_t, float32_t, None)
__BUILTIN_CAST(vconv_s322s16, int32_t, int16_t, None)
__BUILTIN_CAST(vconv_s322s64, int32_t, int64_t, None)
__BUILTIN_CAST(vconv_s642s32, int64_t, int32_t, None)
__BUILTIN_CAST(vconv_s82f16, int8_t, half, None)
__BUILTIN_CAST(vconv_u82f16, uint8_t, half, None)
__BUILTIN_CAST(vconv_f322f16o, float32_t, half, Odd)
__BUILTIN_CAST(vconv_deq, int32_t, half, None)

// Reductions.
enum class Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };
#define __REDUCING_STRIDES uint8_t repeat, uint16_t dstRepeat, uint16_t srcBlock, uint16_t srcRepeat
#define __BUILTIN_REDUCE(op, order) \
    __reduce_parts(__Op::op, __scalar_number(T), dst, __scalar_number(T), src, (__ReduceOrder)order, \
                   AscendC::__by_strides(false, {}, repeat, 1, dstRepeat, srcBlock, srcRepeat))
template <class T>
__aicore__ void vcadd(T* dst, const T* src, __REDUCING_STRIDES, bool accumulates = false) {
    if (accumulates) __refuse("vcadd(…, mode = 1)");
    __BUILTIN_REDUCE(WholeReduceSum, 0);
}
#define __BUILTIN_EXTREME(name, op) \
    template <class T> \
    __aicore__ void name(T* dst, const T* src, __REDUCING_STRIDES, Order_t order = Order_t::VALUE_INDEX) { \
        __BUILTIN_REDUCE(op, order); \
    }
__BUILTIN_EXTREME(vcmax, WholeReduceMax)
__BUILTIN_EXTREME(vcmin, WholeReduceMin)
#define __BUILTIN_PARTS(name, op) \
    template <class T> \
    __aicore__ void name(T* dst, const T* src, __REDUCING_STRIDES) { \
        __BUILTIN_REDUCE(op, 0); \
    }
__BUILTIN_PARTS(vcgadd, BlockReduceSum)
__BUILTIN_PARTS(vcgmax, BlockReduceMax)
__BUILTIN_PARTS(vcgmin, BlockReduceMin)
__BUILTIN_PARTS(vcpadd, PairReduceSum)

// Comparisons: into the compare register, into a tensor, and with a scalar.
#define __POINTER(pointer) {__OperandKind::Tensor, pointer}
#define __BUILTIN_COMPARE(mode, toRegister, toTensor, withScalar) \
    template <class T> \
    __aicore__ void toRegister(const T* a, const T* b, __BINARY_STRIDES) { \
        __compare(__Op::CompareToRegister, __scalar_number(T), a, __scalar_number(T), __POINTER(a), \
                  __POINTER(b), __CmpMode::mode, __BINARY_LANES); \
    } \
    template <class D, class T> \
    __aicore__ void toTensor(D* dst, const T* a, const T* b, __BINARY_STRIDES) { \
        __compare(__Op::Compare, __scalar_number(D), dst, __scalar_number(T), __POINTER(a), __POINTER(b), \
                  __CmpMode::mode, __BINARY_LANES); \
    } \
    template <class D, class T> \
    __aicore__ void withScalar(D* dst, const T* src, __Lane<T> scalar, __UNARY_STRIDES) { \
        __compare(__Op::Compares, __scalar_number(D), dst, __scalar_number(T), __POINTER(src), \
                  __SCALAR(scalar), __CmpMode::mode, __UNARY_LANES); \
    }
__BUILTIN_COMPARE(Lt, vcmp_lt, vcmpv_lt, vcmpvs_lt)
__BUILTIN_COMPARE(Gt, vcmp_gt, vcmpv_gt, vcmpvs_gt)
__BUILTIN_COMPARE(Eq, vcmp_eq, vcmpv_eq, vcmpvs_eq)
__BUILTIN_COMPARE(Le, vcmp_le, vcmpv_le, vcmpvs_le)
__BUILTIN_COMPARE(Ge, vcmp_ge, vcmpv_ge, vcmpvs_ge)
__BUILTIN_COMPARE(Ne, vcmp_ne, vcmpv_ne, vcmpvs_ne)
// In mode 1 `b` has the bits, and the compare register the scalar.
template <class T>
__aicore__ void vsel(T* dst, const T* a, const void* b, __BINARY_STRIDES, uint8_t mode = 0) {
    __Operand given = __POINTER(b), held = __NOTHING;
    __select(__scalar_number(T), dst, mode == 1 ? given : held, __POINTER(a), mode == 1 ? held : given,
             (__SelMode)mode, __BINARY_LANES);
}
// With pattern 0, it goes by `bits`.
template <class T>
__aicore__ void vreducev2(T* dst, const T* src, const void* bits, uint16_t repeat, uint8_t srcBlock,
                          uint8_t pattern, uint16_t srcRepeat, uint8_t bitsRepeat) {
    __Lanes lanes = AscendC::__by_strides(false, {}, repeat, 1, 8, srcBlock, srcRepeat, 1, bitsRepeat);
    if (pattern == 0)
        __gather_mask(__scalar_number(T), dst, src, bits, lanes);
    else
        __gather_fixed_mask(__scalar_number(T), dst, src, pattern, lanes);
}
// `base` counts from the start of UB.
template <class T>
__aicore__ void vgather(T* dst, const uint32_t* offsets, uint32_t base, uint16_t dstRepeat, uint8_t repeat) {
    uint8_t* stack = (uint8_t*)__pop_stack();
    __gather(__Op::Gather, __scalar_number(T), dst, stack - (uint32_t)(uint64_t)stack, offsets, &base,
             AscendC::__by_strides(false, {}, repeat, 1, dstRepeat));
}

// Copies. The first three count data blocks, and the others are DataCopyPad.
#define __BUILTIN_COPY(name) \
    template <class To, class From> \
    __aicore__ void name(To dst, From src, uint8_t stream, uint16_t bursts, uint16_t length, \
                         uint16_t srcGap, uint16_t dstGap) { \
        __copy_bursts(__scalar_number(uint8_t), (void*)dst, (void*)src, bursts, length, srcGap, dstGap); \
    }
__BUILTIN_COPY(copy_gm_to_ubuf)
__BUILTIN_COPY(copy_ubuf_to_gm)
__BUILTIN_COPY(copy_ubuf_to_ubuf)
// Huawei's own wrappers of them, which some operators call.
#define __COPY_BY_POINTERS(name) \
    template <class To, class From> \
    __aicore__ void name(To dst, From src, const AscendC::DataCopyParams& params) { \
        copy_ubuf_to_ubuf(dst, src, 0, params.blockCount, params.blockLen, params.srcStride, \
                          params.dstStride); \
    }
namespace AscendC {
__COPY_BY_POINTERS(DataCopyGM2UBImpl)
__COPY_BY_POINTERS(DataCopyUB2GMImpl)
__COPY_BY_POINTERS(DataCopyUB2UBImpl)
}
#define __PADDED_BURSTS \
    uint8_t stream, uint16_t bursts, uint32_t bytes, uint8_t left, uint8_t right, uint32_t srcGap, \
        uint32_t dstGap
#define __BUILTIN_PADDED_COPIES(Bits, inwards, outwards) \
    template <class To, class From> \
    __aicore__ void inwards(To dst, From src, __PADDED_BURSTS) { \
        __copy_pad_with(__scalar_number(Bits), (void*)dst, (void*)src, {bursts, bytes, srcGap, dstGap}, \
                        {AscendC::__has_pad_value, left, right, (uint32_t)AscendC::__pad_value}); \
    } \
    template <class To, class From> \
    __aicore__ void outwards(To dst, From src, __PADDED_BURSTS) { \
        __copy_pad(__scalar_number(Bits), (void*)dst, (void*)src, {bursts, bytes, srcGap, dstGap}); \
    }
__BUILTIN_PADDED_COPIES(uint8_t, copy_gm_to_ubuf_align_b8, copy_ubuf_to_gm_align_b8)
__BUILTIN_PADDED_COPIES(uint16_t, copy_gm_to_ubuf_align_b16, copy_ubuf_to_gm_align_b16)
__BUILTIN_PADDED_COPIES(uint32_t, copy_gm_to_ubuf_align_b32, copy_ubuf_to_gm_align_b32)
__aicore__ void set_mov_pad_val(uint64_t bits) { AscendC::SetPadValue(bits); }
#endif
