//! The interpreter's own memory: a stack, and blocks for globals, literals and the heap.

use alloc::{rc::Rc, string::String, vec::Vec};
use core::ops::Range;

use cxx_base::limits::MAX_HEAP_BYTES;

use crate::pointer::{MAX_OBJECTS, Pointer, stack_parts};
use crate::{Scalar, Taint, Trap, Value};

/// Bytes, each with its taint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes {
    pub data: Vec<u8>,
    /// Empty while every byte is clean.
    pub taints: Vec<u8>,
}

impl Bytes {
    #[inline(always)]
    pub fn load(&self, at: usize, scalar: Scalar) -> Value {
        let bits = match scalar.size() {
            1 => self.data[at].into(),
            2 => u16::from_le_bytes(array(&self.data, at)).into(),
            4 => u32::from_le_bytes(array(&self.data, at)).into(),
            _ => u64::from_le_bytes(array(&self.data, at)),
        };
        // The first byte speaks for the value.
        Value { bits: scalar.wrap(bits), taint: Taint(self.taints.get(at).copied().unwrap_or(0)) }
    }

    #[inline(always)]
    pub fn store(&mut self, at: usize, scalar: Scalar, value: Value) {
        match scalar.size() {
            1 => self.put::<1>(at, value),
            2 => self.put::<2>(at, value),
            4 => self.put::<4>(at, value),
            _ => self.put::<8>(at, value),
        }
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, at: usize, value: Value) {
        self.data[at..at + N].copy_from_slice(&value.bits.to_le_bytes()[..N]);
        match self.taints.get_mut(at..at + N) {
            Some(taints) => taints.copy_from_slice(&[value.taint.0; N]),
            None => self.taint(at..at + N, value.taint),
        }
    }

    /// [`Self::load`] for the stack, which has all its taints.
    #[inline(always)]
    pub(crate) fn get(&self, at: usize, scalar: Scalar) -> Option<Value> {
        let bytes = self.data.get(at..at + scalar.size())?;
        let bits = match scalar.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
            4 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
            _ => u64::from_le_bytes(*bytes.first_chunk()?),
        };
        Some(Value { bits: scalar.wrap(bits), taint: Taint(*self.taints.get(at)?) })
    }

    /// [`Self::store`] for the stack.
    #[inline(always)]
    pub(crate) fn set(&mut self, at: usize, scalar: Scalar, value: Value) -> Option<()> {
        match scalar.size() {
            1 => self.set_bytes::<1>(at, value),
            2 => self.set_bytes::<2>(at, value),
            4 => self.set_bytes::<4>(at, value),
            _ => self.set_bytes::<8>(at, value),
        }
    }

    #[inline(always)]
    fn set_bytes<const N: usize>(&mut self, at: usize, value: Value) -> Option<()> {
        self.taints.get_mut(at..at + N)?.copy_from_slice(&[value.taint.0; N]);
        self.data.get_mut(at..at + N)?.copy_from_slice(&value.bits.to_le_bytes()[..N]);
        Some(())
    }

    /// Sets bytes of the stack to zero.
    #[inline(never)]
    pub(crate) fn clear(&mut self, at: usize, len: usize, taint: Taint) {
        self.data[at..at + len].fill(0);
        self.taints[at..at + len].fill(taint.0);
    }

    fn taint(&mut self, range: Range<usize>, taint: Taint) {
        if taint != Taint::CLEAN || !self.taints.is_empty() {
            self.taints.resize(self.data.len(), 0);
            self.taints[range].fill(taint.0);
        }
    }
}

#[inline]
fn array<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes[at..].first_chunk().copied().unwrap_or([0; N])
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Block {
    /// Shared between the instances of a kernel until one writes to it.
    Static(Rc<Bytes>),
    Allocated(Rc<Bytes>),
    Freed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    pub stack: Bytes,
    /// The end of the frames that are alive.
    pub top: usize,
    blocks: Rc<Vec<Block>>,
    heap_bytes: u64,
}

impl Memory {
    /// The same globals and heap, with an empty stack.
    pub fn fork(&self) -> Self {
        Self { blocks: self.blocks.clone(), heap_bytes: self.heap_bytes, ..Self::default() }
    }

    /// Zeros that last as long as the program.
    pub fn allocate_static(&mut self, size: u64) -> Result<u64, Trap> {
        self.push_block(size, Block::Static)
    }

    pub fn allocate(&mut self, size: u64) -> Result<u64, Trap> {
        self.push_block(size, Block::Allocated)
    }

    fn push_block(&mut self, size: u64, block: fn(Rc<Bytes>) -> Block) -> Result<u64, Trap> {
        if size > MAX_HEAP_BYTES - self.heap_bytes || self.blocks.len() >= MAX_OBJECTS {
            return Err(Trap::OutOfMemory);
        }
        self.heap_bytes += size;
        let bytes = Bytes { data: alloc::vec![0; size as usize], taints: Vec::new() };
        Rc::make_mut(&mut self.blocks).push(block(Rc::new(bytes)));
        Ok(Pointer::Heap { block: self.blocks.len() as u32 - 1, offset: 0 }.bits())
    }

    pub fn free(&mut self, pointer: u64) -> Result<(), Trap> {
        let (block, offset) = match Pointer::from_bits(pointer) {
            Pointer::Null => return Ok(()),
            Pointer::Heap { block, offset } => (block as usize, offset),
            Pointer::Device { .. } => return Err(Trap::DeviceMemory),
            _ => return Err(Trap::BadFree),
        };
        match self.blocks.get(block) {
            Some(Block::Allocated(bytes)) if offset == 0 => self.heap_bytes -= bytes.data.len() as u64,
            Some(Block::Freed) => return Err(Trap::Freed),
            _ => return Err(Trap::BadFree),
        }
        Rc::make_mut(&mut self.blocks)[block] = Block::Freed;
        Ok(())
    }

    /// Checks that `len` bytes at `pointer` lie inside its object. Gives their block, or `None` for the stack.
    #[inline]
    fn locate(&self, pointer: u64, len: u64) -> Result<(Option<usize>, &Bytes, usize), Trap> {
        let (block, bytes, base, size, offset) = match Pointer::from_bits(pointer) {
            Pointer::Stack { base, size, .. } if (base + size) as usize > self.top => {
                return Err(Trap::Dangling);
            }
            Pointer::Stack { base, size, offset } => (None, &self.stack, base as usize, size.into(), offset),
            Pointer::Heap { block, offset } => match self.blocks.get(block as usize) {
                Some(Block::Static(bytes) | Block::Allocated(bytes)) => {
                    (Some(block as usize), &**bytes, 0, bytes.data.len() as u64, offset)
                }
                Some(Block::Freed) => return Err(Trap::Freed),
                None => return Err(Trap::Wild),
            },
            Pointer::Device { .. } | Pointer::Local { .. } => return Err(Trap::DeviceMemory),
            Pointer::Null => return Err(Trap::Null),
            Pointer::Function(_) | Pointer::Wild => return Err(Trap::Wild),
        };
        if offset < 0 || len > size || offset as u64 > size - len {
            return Err(Trap::Outside { offset, len, size });
        }
        Ok((block, bytes, base + offset as usize))
    }

    #[inline]
    fn locate_mut(&mut self, pointer: u64, len: u64) -> Result<(&mut Bytes, usize), Trap> {
        let (block, _, at) = self.locate(pointer, len)?;
        match block.map(|block| &mut Rc::make_mut(&mut self.blocks)[block]) {
            None => Ok((&mut self.stack, at)),
            Some(Block::Static(bytes) | Block::Allocated(bytes)) => Ok((Rc::make_mut(bytes), at)),
            Some(Block::Freed) => Err(Trap::Freed),
        }
    }

    #[inline]
    pub fn load(&self, pointer: u64, scalar: Scalar) -> Result<Value, Trap> {
        let (_, bytes, at) = self.locate(pointer, scalar.size() as u64)?;
        Ok(bytes.load(at, scalar))
    }

    #[inline]
    pub fn store(&mut self, pointer: u64, scalar: Scalar, value: Value) -> Result<(), Trap> {
        let (bytes, at) = self.locate_mut(pointer, scalar.size() as u64)?;
        bytes.store(at, scalar, value);
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn try_store(&mut self, pointer: u64, scalar: Scalar, value: Value) -> Option<()> {
        self.store(pointer, scalar, value).ok()
    }

    /// Where the scalar `further` bytes after `pointer` lies in the stack, if it does and may be accessed.
    #[inline(always)]
    pub(crate) fn in_stack(&self, pointer: u64, further: u32, scalar: Scalar) -> Option<usize> {
        let (base, size, offset) = stack_parts(pointer)?;
        let offset = offset + i64::from(further);
        if offset < 0 || offset + scalar.size() as i64 > size as i64 || base + size > self.top {
            return None;
        }
        Some(base + offset as usize)
    }

    /// The same for a block, with its bytes.
    #[inline(always)]
    pub(crate) fn in_heap(&self, pointer: u64, scalar: Scalar) -> Option<(&Bytes, usize)> {
        let Pointer::Heap { block, offset } = Pointer::from_bits(pointer) else { return None };
        let (Block::Static(bytes) | Block::Allocated(bytes)) = self.blocks.get(block as usize)? else {
            return None;
        };
        let at = usize::try_from(offset).ok()?;
        (at.checked_add(scalar.size())? <= bytes.data.len()).then_some((&**bytes, at))
    }

    /// What [`Self::read`] and [`Self::taints`] give, for at least one byte.
    #[inline]
    pub fn read_with_taints(&self, pointer: u64, len: usize) -> Result<(&[u8], &[u8]), Trap> {
        let (_, bytes, at) = self.locate(pointer, len as u64)?;
        Ok((&bytes.data[at..][..len], bytes.taints.get(at..at + len).unwrap_or_default()))
    }

    pub fn read(&self, pointer: u64, len: u64) -> Result<&[u8], Trap> {
        if len == 0 {
            return Ok(&[]);
        }
        let (_, bytes, at) = self.locate(pointer, len)?;
        Ok(&bytes.data[at..][..len as usize])
    }

    /// The taints of the bytes that [`Self::read`] gives. There may be none if all are clean.
    pub fn taints(&self, pointer: u64, len: u64) -> &[u8] {
        let located = self.locate(pointer, len).ok();
        located.and_then(|(_, bytes, at)| bytes.taints.get(at..at + len as usize)).unwrap_or_default()
    }

    pub fn write(&mut self, pointer: u64, data: &[u8]) -> Result<(), Trap> {
        if !data.is_empty() {
            let (bytes, at) = self.locate_mut(pointer, data.len() as u64)?;
            bytes.data[at..][..data.len()].copy_from_slice(data);
            bytes.taint(at..at + data.len(), Taint::CLEAN);
        }
        Ok(())
    }

    pub fn fill(&mut self, pointer: u64, len: u64, byte: u8, taint: Taint) -> Result<(), Trap> {
        if len > 0 {
            let (bytes, at) = self.locate_mut(pointer, len)?;
            bytes.data[at..][..len as usize].fill(byte);
            bytes.taint(at..at + len as usize, taint);
        }
        Ok(())
    }

    /// `memmove`. The taints move with the bytes.
    pub fn copy(&mut self, to: u64, from: u64, len: u64) -> Result<(), Trap> {
        if len == 0 {
            return Ok(());
        }
        let ((from_block, source, start), (to_block, _, at)) =
            (self.locate(from, len)?, self.locate(to, len)?);
        let range = start..start + len as usize;
        if (from_block, to_block) == (None, None) {
            self.stack.data.copy_within(range.clone(), at);
            self.stack.taints.copy_within(range, at);
            return Ok(());
        }
        let taints = source.taints.get(range.clone()).filter(|taints| taints.iter().any(|taint| *taint != 0));
        // A small object, such as an element of a vector, needs no allocation.
        let mut small = [0; 32];
        if let (None, Some(small)) = (taints, small.get_mut(..range.len())) {
            small.copy_from_slice(&source.data[range]);
            return self.write(to, small);
        }
        let (data, taints) = (source.data[range].to_vec(), taints.map(<[u8]>::to_vec));
        self.write(to, &data)?;
        if let Some(taints) = taints {
            let (bytes, at) = self.locate_mut(to, len)?;
            bytes.taints.resize(bytes.data.len(), 0);
            bytes.taints[at..][..taints.len()].copy_from_slice(&taints);
        }
        Ok(())
    }

    /// How many lie between `pointer` and the end of its object.
    pub fn bytes_from(&self, pointer: u64) -> Result<u64, Trap> {
        match self.locate(pointer, u64::MAX) {
            Err(Trap::Outside { offset, size, .. }) => Ok(size.saturating_sub(offset as u64)),
            located => located.map(|_| u64::MAX),
        }
    }

    /// The bytes from `pointer` up to a zero.
    pub fn c_string(&self, pointer: u64) -> Result<&[u8], Trap> {
        let (_, bytes, at) = self.locate(pointer, 1)?;
        let len = bytes.data[at..].iter().position(|byte| *byte == 0).unwrap_or(bytes.data.len() - at);
        Ok(&self.read(pointer, len as u64 + 1)?[..len])
    }

    pub fn text(&self, pointer: u64) -> Result<String, Trap> {
        Ok(String::from_utf8_lossy(self.c_string(pointer)?).into())
    }
}
