//! Faults that end a program, and their words.

use alloc::{boxed::Box, rc::Rc, string::String};

use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Place, say};
use cxx_base::limits::{MAX_CALL_DEPTH, MAX_HEAP_BYTES, MAX_STACK_BYTES};

#[derive(Clone, Debug, PartialEq)]
pub enum Trap {
    DivisionByZero,
    Null,
    Wild,
    /// A pointer to a variable of a function that has returned.
    Dangling,
    Outside {
        offset: i64,
        len: u64,
        size: u64,
    },
    Index {
        index: i64,
        bound: u64,
    },
    Freed,
    BadFree,
    /// The device's memory where the interpreter's own memory is needed.
    DeviceMemory,
    OutOfMemory,
    StackOverflow,
    MissingReturn,
    Unreachable,
    Assertion(String),
    /// The library has met a use of it that is not modelled.
    Refused(String),
    Format,
    /// The run has reached code that the compiler could not translate, for this reason.
    Uncompiled(Rc<Diagnostic>),
}

impl Trap {
    pub fn diagnostic(&self, at: Position) -> Box<Diagnostic> {
        let (heap, stack) = (MAX_HEAP_BYTES >> 20, MAX_STACK_BYTES >> 20);
        let (kind, message) = match self {
            Self::Uncompiled(reason) => {
                return Box::new(Diagnostic { place: reason.place.or(Place::of(at)), ..(**reason).clone() });
            }
            Self::DivisionByZero => {
                (Kind::DivisionByZero, say!("An integer is divided by zero.", "整数除以零。"))
            }
            Self::Null => (
                Kind::BadAccess,
                say!(
                    "A null pointer is used, or a tensor that was never given a buffer.",
                    "使用了空指针，或使用了尚未分配内存的 Tensor。"
                ),
            ),
            Self::Wild => (
                Kind::BadAccess,
                say!(
                    "A pointer is used that lies far outside any memory. An offset may have wrapped around.",
                    "使用的指针远在任何内存之外，可能是偏移量发生了回绕。"
                ),
            ),
            Self::Dangling => (
                Kind::BadAccess,
                say!(
                    "A variable is used after its function has returned.",
                    "函数返回之后仍在使用它的局部变量。"
                ),
            ),
            Self::Outside { offset, len, size } => (
                Kind::BadAccess,
                say!(
                    "{len} bytes are accessed at offset {offset} of an object of {size} bytes.",
                    "对象只有 {size} 字节，却在偏移 {offset} 处访问 {len} 字节。"
                ),
            ),
            Self::Index { index, bound } => (
                Kind::BadAccess,
                say!(
                    "The index {index} is outside an array of {bound}.",
                    "下标 {index} 超出了长度为 {bound} 的数组。"
                ),
            ),
            Self::Freed => (
                Kind::UseAfterFree,
                say!("Host memory is used after it was freed.", "Host 内存在释放之后又被使用。"),
            ),
            Self::BadFree => (
                Kind::BadAccess,
                say!(
                    "The pointer that is freed is not the start of an allocation.",
                    "要释放的指针不是某次分配的起始地址。"
                ),
            ),
            Self::DeviceMemory => (
                Kind::WrongSide,
                say!(
                    "A pointer to device memory is used as if it were the host's.",
                    "把指向 Device 内存的指针当作 Host 指针使用。"
                ),
            ),
            Self::OutOfMemory => (
                Kind::OverBudget,
                say!(
                    "The program needs more than {heap} MiB of host memory, or makes too many allocations.",
                    "程序需要的 Host 内存超过 {heap} MiB，或分配次数过多。"
                ),
            ),
            Self::StackOverflow => (
                Kind::OverBudget,
                say!(
                    "Calls nest more than {MAX_CALL_DEPTH} deep, or their variables take more than {stack} MiB. A recursion may have no end.",
                    "函数调用嵌套超过 {MAX_CALL_DEPTH} 层，或局部变量超过 {stack} MiB，递归可能没有终止条件。"
                ),
            ),
            Self::MissingReturn => (
                Kind::Aborted,
                say!(
                    "The function reaches its end without returning a value.",
                    "函数执行到末尾，却没有返回值。"
                ),
            ),
            Self::Unreachable => (
                Kind::Compile,
                say!(
                    "A variable of the enclosing function cannot be used here.",
                    "此处不能使用外层函数的局部变量。"
                ),
            ),
            Self::Assertion(text) => {
                (Kind::Aborted, say!("The program stops itself: {text}", "程序自行中止：{text}"))
            }
            Self::Refused(what) => {
                (Kind::Unsupported, say!("`{what}` is not supported.", "暂不支持 `{what}`。"))
            }
            Self::Format => (
                Kind::BadAccess,
                say!(
                    "The format has more conversions than there are arguments.",
                    "格式串中的转换说明比参数多。"
                ),
            ),
        };
        Diagnostic::new(kind, at, message)
    }
}
