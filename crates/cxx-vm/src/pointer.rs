//! Pointers. Each one names the object that it came from, so an access outside that object is caught, and it is
//! still 64 plain bits that a program may store, compare and cast.
//!
//! The top three bits are the kind, and the low bits an offset with a bias, so that it can be negative.

const STACK_OFFSET_BITS: u32 = 22;
const OFFSET_BITS: u32 = 40;
const WILD: u64 = 7 << 61;
/// Objects of one kind that a pointer can tell apart.
pub const MAX_OBJECTS: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    /// Null, or a small step from it.
    Null,
    /// Into the `size` bytes at `base` of the stack.
    Stack {
        base: u32,
        size: u32,
        offset: i64,
    },
    /// Into a global, a string literal or a block of the host's heap.
    Heap {
        block: u32,
        offset: i64,
    },
    /// Into the memory that a device's cores share. The thread exits for each access.
    Device {
        allocation: u32,
        offset: i64,
    },
    /// Into a core's own memory, likewise. Whoever runs the thread chooses what the objects' numbers stand for.
    Local {
        object: u32,
        offset: i64,
    },
    Function(u32),
    /// Moved too far from its object, or made from an integer.
    Wild,
}

impl Pointer {
    #[inline]
    pub fn bits(self) -> u64 {
        let (kind, object, offset) = match self {
            Self::Null => return 0,
            Self::Wild => return WILD,
            Self::Stack { base, size, offset } => {
                let start =
                    1 << 61 | u64::from(base / 8) << 42 | u64::from(size) << STACK_OFFSET_BITS | 1 << 20;
                return advance(start, offset);
            }
            Self::Heap { block, offset } => (2, block, offset),
            Self::Device { allocation, offset } => (3, allocation, offset),
            Self::Local { object, offset } => (4, object, offset),
            Self::Function(function) => (5, function, 0),
        };
        advance(kind << 61 | u64::from(object) << OFFSET_BITS | 1 << (OFFSET_BITS - 1), offset)
    }

    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        let field = |shift: u32, width: u32| (bits >> shift) & ((1 << width) - 1);
        let object = field(OFFSET_BITS, 21) as u32;
        let offset = field(0, OFFSET_BITS) as i64 - (1 << (OFFSET_BITS - 1));
        match bits >> 61 {
            0 if bits < 1 << OFFSET_BITS => Self::Null,
            1 => Self::Stack {
                base: field(42, 19) as u32 * 8,
                size: field(STACK_OFFSET_BITS, 20) as u32,
                offset: field(0, STACK_OFFSET_BITS) as i64 - (1 << 20),
            },
            2 => Self::Heap { block: object, offset },
            3 => Self::Device { allocation: object, offset },
            4 => Self::Local { object, offset },
            5 => Self::Function(object),
            _ => Self::Wild,
        }
    }
}

/// Adds `bytes` to a pointer. One that would then name another object becomes wild.
#[inline]
pub fn advance(pointer: u64, bytes: i64) -> u64 {
    let moved = pointer.wrapping_add(bytes as u64);
    let offset_bits = if pointer >> 61 == 1 { STACK_OFFSET_BITS } else { OFFSET_BITS };
    if (moved ^ pointer) >> offset_bits == 0 { moved } else { WILD }
}

/// [`advance`], unless the pointer becomes wild.
#[inline(always)]
pub(crate) fn checked_advance(pointer: u64, bytes: u64) -> Option<u64> {
    let moved = pointer.wrapping_add(bytes);
    let changed = moved ^ pointer;
    if changed >> STACK_OFFSET_BITS != 0 && (pointer >> 61 == 1 || changed >> OFFSET_BITS != 0) {
        return None;
    }
    Some(moved)
}

/// The same for a short way. It may also give `None` for a pointer that stays in its object.
#[inline(always)]
pub(crate) fn nudge(pointer: u64, bytes: u32) -> Option<u64> {
    let moved = pointer.wrapping_add(bytes.into());
    ((moved ^ pointer) >> STACK_OFFSET_BITS == 0).then_some(moved)
}

/// Whether a thread exits for each access through `pointer`.
#[inline(always)]
pub fn is_on_device(pointer: u64) -> bool {
    matches!(pointer >> 61, 3 | 4)
}

/// The fields of a [`Pointer::Stack`], if `pointer` is one.
#[inline(always)]
pub(crate) fn stack_parts(pointer: u64) -> Option<(usize, usize, i64)> {
    let field = |shift: u32, width: u32| (pointer >> shift) as usize & ((1 << width) - 1);
    let offset = field(0, STACK_OFFSET_BITS) as i64 - (1 << 20);
    (pointer >> 61 == 1).then(|| (field(42, 19) * 8, field(STACK_OFFSET_BITS, 20), offset))
}

/// What to add to a pointer into a frame at the bottom of the stack, for the same frame at `base`.
#[inline]
pub(crate) fn relocation(base: usize) -> u64 {
    (base as u64 / 8) << 42
}

/// The least and the greatest pointer that [`advance`] can make of one into the stack or the heap.
pub(crate) fn reach(pointer: u64) -> Option<(u64, u64)> {
    let offsets = match pointer >> 61 {
        1 => (1 << STACK_OFFSET_BITS) - 1,
        2 => (1 << OFFSET_BITS) - 1,
        _ => return None,
    };
    Some((pointer & !offsets, pointer | offsets))
}
