// How a header describes the operands of a routine: as views of up to four axes. The order of a routine's
// outputs and inputs is that of its formula, in the device's isa/vector/routine.

namespace AscendC {
template <class T>
using __Local = const LocalTensor<T>&;

struct __Axis {
    uint32_t extent = 1, stride = 0;
};
// The last axis runs fastest, and `offset` is the place of the first element.
template <class T>
__aicore__ __View __view(__Local<T> tensor, uint32_t offset, __Axis a, __Axis b = {}, __Axis c = {},
                         __Axis d = {}) {
    constexpr bool isNibble = std::is_same_v<T, int4b_t>;
    typedef std::conditional_t<isNibble, int8_t, T> Read;
    return {tensor.__address,
            __OperandKind::Tensor,
            __scalar_number(Read),
            isNibble ? 4U : 0U,
            offset,
            a.extent,
            a.stride,
            b.extent,
            b.stride,
            c.extent,
            c.stride,
            d.extent,
            d.stride};
}
template <class T>
__aicore__ __View __first(__Local<T> tensor, uint32_t count) {
    return __view(tensor, 0, {count, 1});
}
template <class T>
__aicore__ __View __rows_of(__Local<T> tensor, uint32_t rows, uint32_t columns, uint32_t pitch) {
    return __view(tensor, 0, {rows, pitch}, {columns, 1});
}
// The view holds the scalar's address, so the scalar has to outlive the call.
template <class T>
__aicore__ __View __scalar_view(const T& scalar) {
    return {&scalar, __OperandKind::Scalar, __scalar_number(T), 0, 0, 1, 0, 1, 0, 1, 0, 1, 0};
}
__aicore__ __View __absent() {
    return {nullptr, __OperandKind::None, __scalar_number(uint8_t), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
}
__aicore__ __View __only_if(bool isGiven, const __View& view) { return isGiven ? view : __absent(); }
// For an operand that may be a tensor or a scalar.
template <class T>
__aicore__ __View __either_view(const __Either<T>& operand, uint32_t count) {
    if (!operand.isTensor) return __scalar_view(operand.scalar);
    return __first(LocalTensor<T>((void*)operand.tensor, 0), count);
}

typedef std::initializer_list<__View> __Views;
__aicore__ void __run(__Op op, __Views outputs, __Views inputs, const __Rows& rows, const __Setting& setting,
                      const __Manner& manner = {__RoundMode::Rint, false}) {
    __routine(op, *outputs.begin(), outputs.size(), *inputs.begin(), inputs.size(), rows, manner, setting);
}
// For a routine that has no rows.
__aicore__ void __run_flat(__Op op, __Views outputs, __Views inputs, const __Setting& setting) {
    __run(op, outputs, inputs, {1, 1, 1}, setting);
}

// States a call's scratch: what its page asks for, what its code cannot do without, and what it overwrites.
// On the 950 the library works in registers, and what it does with its scratch is not modelled.
__aicore__ __Setting __with_scratch(__Setting setting, uint32_t asked, uint32_t needed, uint32_t used) {
    setting.is_stated = true;
    setting.asked = asked;
    setting.needed = __NPU_ARCH__ == 3510 ? 0 : needed;
    setting.used = __NPU_ARCH__ == 3510 ? 0 : used;
    return setting;
}
__aicore__ __Setting __no_scratch() { return __with_scratch({__ON_STACK}, 0, 0, 0); }

constexpr uint32_t __ANY_SIZE = 1 << 20;
template <class T>
constexpr uint32_t __PER_BLOCK = 32 / sizeof(T);

// Declares a function twice: without a sharedTmpBuffer, and with one between two lists of parameters. The
// body has a `setting` that says which.
#define __LIST(...) __VA_ARGS__
#define __BOTH_FORMS(name, head, before, after, ...) \
    template <__LIST head> \
    __aicore__ void name(__LIST before, __LIST after) { \
        __Setting setting = {__ON_STACK}; \
        __VA_ARGS__ \
    } \
    template <__LIST head> \
    __aicore__ void name(__LIST before, const LocalTensor<uint8_t>& sharedTmpBuffer, __LIST after) { \
        __Setting setting = {__IN(sharedTmpBuffer)}; \
        __VA_ARGS__ \
    }
}
