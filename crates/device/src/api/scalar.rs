//! The scalar unit's access to tensors: `GetValue` and `SetValue`.

use super::tensor::Place;
use crate::check::Origin;
use crate::fault::Use;
use crate::machine::{Call, Instruction, Machine, Space, clip};
use crate::memory::{POISON, Span};
use crate::{Core, Element, Pipe, Tensor};

/// A value in the scalar unit, which remembers whether it came from bytes that were never written. It can be
/// stored freely; to steer the kernel it has to pass through [`Core::branch_on`] or [`Core::index_with`].
#[derive(Clone, Debug)]
pub struct Scalar<T> {
    /// `None` in a run without values.
    value: Option<T>,
    origin: Option<Origin>,
}

impl<T> From<T> for Scalar<T> {
    fn from(value: T) -> Self {
        Self { value: Some(value), origin: None }
    }
}

impl<T> Scalar<T> {
    /// Scalar arithmetic on one value.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Scalar<U> {
        Scalar { value: self.value.map(change), origin: self.origin }
    }

    /// Scalar arithmetic on two. The result is never-written if either is.
    pub fn zip_with<U, R>(self, other: Scalar<U>, combine: impl FnOnce(T, U) -> R) -> Scalar<R> {
        Scalar {
            value: self.value.zip(other.value).map(|(a, b)| combine(a, b)),
            origin: self.origin.or(other.origin),
        }
    }
}

impl Core {
    /// `tensor.GetValue(index)`.
    pub async fn get_value<T: Element>(&self, tensor: impl Tensor<T>, index: u64) -> Scalar<T> {
        let mut bytes = [0; 8];
        let (place, wanted) = (tensor.address(index).0, &mut bytes[..T::DTYPE.size() as usize]);
        let (is_known, origin) = self.machine().get_value(self.slot, Call::GetValue, place, wanted);
        self.pause().await;
        Scalar { value: is_known.then(|| T::from_le_bytes(bytes)), origin }
    }

    /// `tensor.SetValue(index, value)`. In GM it dirties a whole 64-byte cache line.
    pub async fn set_value<T: Element>(
        &self,
        tensor: impl Tensor<T>,
        index: u64,
        value: impl Into<Scalar<T>>,
    ) {
        let Scalar { value, origin } = value.into();
        self.machine().set_value(
            self.slot,
            tensor.address(index).0,
            T::DTYPE.size(),
            value.map(T::to_le_bytes),
            origin,
        );
        self.pause().await;
    }

    /// The value, for use in a condition.
    pub async fn branch_on<T>(&self, scalar: Scalar<T>) -> T {
        self.steer(scalar, Use::Branch).await
    }

    /// The value, for use in an address or a length.
    pub async fn index_with<T>(&self, scalar: Scalar<T>) -> T {
        self.steer(scalar, Use::Address).await
    }

    async fn steer<T>(&self, scalar: Scalar<T>, reaches: Use) -> T {
        if let Some(origin) = scalar.origin {
            self.report_unwritten(origin, reaches);
        }
        if let Some(value) = scalar.value {
            return value;
        }
        self.report_needs_values();
        core::future::pending().await
    }
}

impl Machine {
    /// Fills `bytes`. Says whether the run knows them, and where they come from if they were never written.
    pub(crate) fn get_value(
        &mut self,
        slot: usize,
        call: Call,
        address: Place,
        bytes: &mut [u8],
    ) -> (bool, Option<Origin>) {
        let (operand, mut found) = (address.operand(slot, Span::run(0, bytes.len() as u64)), (false, None));
        self.execute(slot, &Instruction::new(call, Pipe::S, &[operand], &[]), |machine| {
            found =
                (machine.knows_bytes(&operand), machine.holes(&operand).pop().map(|(_, _, origin)| origin));
            if found.0 {
                let source = machine.source(&operand);
                let held = &source[clip(operand.span.row(0), source.len())];
                bytes[..held.len()].copy_from_slice(held);
                bytes[held.len()..].fill(POISON);
            }
        });
        found
    }

    pub(crate) fn set_value(
        &mut self,
        slot: usize,
        address: Place,
        size: u64,
        bytes: Option<[u8; 8]>,
        origin: Option<Origin>,
    ) {
        let (operand, site) =
            (address.operand(slot, Span::run(0, size)), self.cores[slot].site(Call::SetValue));
        self.execute(slot, &Instruction::new(Call::SetValue, Pipe::S, &[], &[operand]), |machine| {
            machine.fill(site, &operand, origin.map(|origin| (0, 0..size, origin)).as_slice());
            if machine.holds_bytes(&operand) {
                machine.write_to(&operand, |_, memory| {
                    let place = clip(operand.span.row(0), memory.len());
                    memory[place]
                        .iter_mut()
                        .zip(bytes.unwrap_or([POISON; 8]))
                        .for_each(|(to, from)| *to = from);
                });
                if let (Space::Gm(number), false, Some(_)) = (operand.space, machine.has_values, bytes) {
                    machine.gm[number as usize].mark_known(operand.span.row(0));
                }
            }
        });
    }
}
