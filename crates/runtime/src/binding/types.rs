//! The types that any row can take and give: numbers, text, pointers, element types and tensors' addresses.

use alloc::{boxed::Box, string::String};

use ascend_device::isa::Address;
use ascend_device::{DType, Memory};
use cxx_base::Scalar;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::{Pointer, Thread, Trap};

use super::{Answer, Call, Declarations, Word, held_by_tensor, unmarked};
use crate::dtypes::dtype_of;

/// Implements [`Word`] for a type that C++ already has a name for.
macro_rules! word {
    ($Type:ty, $scalar:ident, $cxx_type:literal, |$bits:ident, $call:pat_param| $decoded:expr) => {
        impl Word for $Type {
            const SCALAR: Scalar = Scalar::$scalar;

            fn cxx_type(_: &mut Declarations) -> String {
                $cxx_type.into()
            }

            #[inline]
            fn from_bits($bits: u64, $call: &Call) -> Result<Self> {
                $decoded
            }
        }
    };
}

macro_rules! answer {
    ($Type:ty, $cxx_type:literal, |$value:pat_param| $bits:expr) => {
        impl Answer for $Type {
            const CXX_TYPE: &str = $cxx_type;

            #[inline]
            fn into_bits(self) -> Result<u64> {
                let $value = self;
                Ok($bits)
            }
        }
    };
}

macro_rules! integers {
    ($($Type:ty, $scalar:ident, $cxx_type:literal;)*) => {$(
        word!($Type, $scalar, $cxx_type, |bits, _| Ok(bits as $Type));
        answer!($Type, $cxx_type, |value| value as u64);
    )*};
}

integers! {
    u8, U8, "uint8_t";
    u16, U16, "uint16_t";
    i32, I32, "int32_t";
    u32, U32, "uint32_t";
    i64, I64, "int64_t";
    u64, U64, "uint64_t";
}
word!(bool, Bool, "bool", |bits, _| Ok(bits != 0));
answer!(bool, "bool", |holds| holds.into());
word!(f32, F32, "float", |bits, _| Ok(f32::from_bits(bits as u32)));
answer!((), "void", |()| 0);
word!(String, U64, "const char*", |bits, call| call
    .thread
    .memory
    .text(bits)
    .map_err(|trap| call.trap(&trap)));

impl<T: Answer> Answer for Result<T> {
    const CXX_TYPE: &str = T::CXX_TYPE;

    #[inline]
    fn into_bits(self) -> Result<u64> {
        self?.into_bits()
    }
}

/// A pointer that has not been checked, because what it may point to depends on the other arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RawPointer(pub u64);

word!(RawPointer, U64, "const void*", |bits, _| Ok(Self(bits)));
answer!(RawPointer, "void*", |pointer| pointer.0);

// C++ passes `__scalar_number(T)`. An `Option` is `None` for a `T` that is no scalar, or that no tensor can hold.
word!(Option<Scalar>, I32, "int", |bits, _| Ok(scalar_numbered(bits)));
word!(Option<DType>, I32, "int", |bits, _| Ok(scalar_numbered(bits).and_then(dtype_of)));
word!(DType, I32, "int", |bits, call| scalar_numbered(bits).and_then(dtype_of).ok_or_else(|| {
    let message = say!("Tensors of this element type are not supported.", "暂不支持这种元素类型的 Tensor。");
    call.fault(Kind::Unsupported, message)
}));

#[inline]
fn scalar_numbered(number: u64) -> Option<Scalar> {
    Scalar::ALL.get(usize::try_from(number).ok()?).copied()
}

// Where a tensor starts. An `Option` is `None` for a null pointer.
word!(Address, U64, "const void*", |bits, call| address_at(bits, call.thread));
word!(Option<Address>, U64, "const void*", |bits, call| match Pointer::from_bits(bits) {
    Pointer::Null => Ok(None),
    _ => address_at(bits, call.thread).map(Some),
});
answer!(Address, "void*", |address| held_by_tensor(pointer_to(address).bits()));

/// The object of a [`Pointer::Local`] is its memory's place here, above [`BUFFER_BITS`] bits with its buffer's number
/// plus 1, or with 0 if it has no buffer. That leaves two bits for `access`.
const MEMORIES: [Memory; 7] =
    [Memory::Ub, Memory::L1, Memory::L0A, Memory::L0B, Memory::L0C, Memory::BiasTable, Memory::FixBuffer];
const BUFFER_BITS: u32 = 16;

#[inline]
pub(crate) fn memory_of(object: u32) -> Option<Memory> {
    MEMORIES.get((object >> BUFFER_BITS) as usize).copied()
}

fn pointer_to(address: Address) -> Pointer {
    match address {
        Address::Gm { allocation, offset } => Pointer::Device { allocation, offset: offset as i64 },
        Address::Local { memory, buffer, offset } => {
            let Some(place) = MEMORIES.iter().position(|known| *known == memory) else {
                return Pointer::Wild;
            };
            let buffer = buffer.map_or(0, |buffer| u32::from(buffer) + 1);
            Pointer::Local { object: (place as u32) << BUFFER_BITS | buffer, offset: offset as i64 }
        }
    }
}

/// The place in the device's memories that `pointer` leads to.
#[inline]
pub(crate) fn address_at(pointer: u64, thread: &Thread) -> Result<Address> {
    let pointer = unmarked(pointer).0;
    address_of(pointer).ok_or_else(|| no_address(pointer, thread))
}

#[inline(always)]
pub(crate) fn address_of(pointer: Pointer) -> Option<Address> {
    match pointer {
        Pointer::Device { allocation, offset } => Some(Address::Gm { allocation, offset: offset as u64 }),
        Pointer::Local { object, offset } => {
            let buffer = (object % (1 << BUFFER_BITS)).checked_sub(1).map(|buffer| buffer as u16);
            Some(Address::Local { memory: memory_of(object)?, buffer, offset: offset as u64 })
        }
        _ => None,
    }
}

#[cold]
fn no_address(pointer: Pointer, thread: &Thread) -> Box<Diagnostic> {
    let at = thread.position();
    match pointer {
        Pointer::Null => Trap::Null.diagnostic(at),
        Pointer::Stack { .. } | Pointer::Heap { .. } => {
            let message = say!(
                "This tensor points at a variable, not into GM or UB.",
                "这个 Tensor 指向的是普通变量，而不是 GM 或 UB。"
            );
            Diagnostic::new(Kind::WrongSide, at, message)
        }
        _ => Trap::Wild.diagnostic(at),
    }
}

impl Call<'_> {
    /// Only a cast makes such a value.
    #[cold]
    pub fn no_such_enumerator(&self, name: &str, bits: u64) -> Box<Diagnostic> {
        let value = bits as i64;
        self.fault(
            Kind::BadAccess,
            say!("{value} is no value of `{name}`.", "{value} 不是 `{name}` 的取值。"),
        )
    }
}
