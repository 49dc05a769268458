//! Follows an element of a matrix through the calls of a cube core, back to GM and on to GM.

use alloc::vec::Vec;

use ascend_device::Memory;
use ascend_device::record::{Event, Movement, Picture};

/// No cube instruction has a larger extent, though a copy of several matrices may.
const LARGEST_EXTENT: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    /// A copy's source, or one of the two operands of an Mmad.
    Read(usize),
    Written,
}

/// One of the matrices of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stop {
    pub call: usize,
    pub side: Side,
}

/// An element. Across a product it becomes a whole row or column, for which the other is `None`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub stop: Stop,
    pub row: Option<u64>,
    pub column: Option<u64>,
}

/// The calls of a trace that move or multiply matrices, in order.
pub(super) struct Calls<'a>(pub Vec<(&'a Event, &'a Movement)>);

fn is_product(movement: &Movement) -> bool {
    movement.read.len() == 2
}

/// A trail ends where it leaves the cube core.
fn is_on_cube(picture: &Picture) -> bool {
    picture.memory.is_some_and(|memory| memory != Memory::Ub)
}

/// The row and column of the element that begins at `byte`.
fn locate(picture: &Picture, byte: u64) -> Option<[u64; 2]> {
    let [rows, columns] = picture.shape().map(|extent| extent.min(LARGEST_EXTENT));
    let [height, width] = picture.fractal().map(|extent| extent.max(1));
    let fractal_bytes = (height * width * picture.bits()).div_ceil(8);
    let steps = |extent: u64, step: u64| (0..extent).step_by(step as usize);
    let corners = steps(rows, height).flat_map(|top| steps(columns, width).map(move |left| [top, left]));
    let near = corners.filter(|[top, left]| byte.wrapping_sub(picture.address(*top, *left)) < fractal_bytes);
    let mut elements = near.flat_map(|[top, left]| {
        (top..rows.min(top + height))
            .flat_map(move |row| (left..columns.min(left + width)).map(move |column| [row, column]))
    });
    elements.find(|[row, column]| picture.address(*row, *column) == byte)
}

impl<'a> Calls<'a> {
    pub fn of(events: &'a [Event]) -> Self {
        Self(events.iter().filter_map(|event| Some((event, event.movement.as_deref()?))).collect())
    }

    pub fn movement(&self, call: usize) -> &'a Movement {
        self.0[call].1
    }

    pub fn is_product(&self, call: usize) -> bool {
        is_product(self.movement(call))
    }

    pub fn picture(&self, stop: Stop) -> &'a Picture {
        let movement = self.movement(stop.call);
        match stop.side {
            Side::Read(operand) => &movement.read[operand],
            Side::Written => &movement.written,
        }
    }

    pub fn byte(&self, spot: Spot) -> u64 {
        self.picture(spot.stop).address(spot.row.unwrap_or(0), spot.column.unwrap_or(0))
    }

    /// Where `start` has come from, itself, and where it goes.
    pub fn trail(&self, start: Spot) -> Vec<Spot> {
        let mut trail = self.before(start);
        trail.reverse();
        trail.push(start);
        trail.extend(self.after(start));
        // A load fills only a strip of L0, so the Mmad's view is the better one. Elsewhere it is the writer's.
        trail.dedup_by(|later, earlier| {
            let memory = self.picture(later.stop).memory;
            let is_same_place = memory == self.picture(earlier.stop).memory;
            if is_same_place && matches!(memory, Some(Memory::L0A | Memory::L0B)) {
                *earlier = *later;
            }
            is_same_place
        });
        trail
    }

    /// The spot of `stop` at `byte`, which is a row or a column if `like` is.
    fn spot(&self, stop: Stop, byte: u64, like: Spot) -> Option<Spot> {
        let [row, column] = locate(self.picture(stop), byte)?;
        Some(Spot { stop, row: like.row.and(Some(row)), column: like.column.and(Some(column)) })
    }

    /// The nearest first. An element of C ends in the row of A and the column of B that made it.
    fn before(&self, mut spot: Spot) -> Vec<Spot> {
        let mut found = Vec::new();
        loop {
            let Stop { call, side } = spot.stop;
            let earlier = match side {
                Side::Written if self.is_product(call) => {
                    let column = Spot { stop: Stop { call, side: Side::Read(1) }, row: None, ..spot };
                    let row = Spot { stop: Stop { call, side: Side::Read(0) }, column: None, ..spot };
                    found.extend([column, row]);
                    None
                }
                Side::Written => self
                    .movement(call)
                    .source_of(self.byte(spot))
                    .and_then(|byte| self.spot(Stop { call, side: Side::Read(0) }, byte, spot)),
                Side::Read(_) => self.writer(spot),
            };
            let Some(earlier) = earlier else { return found };
            found.push(earlier);
            spot = earlier;
        }
    }

    /// The last call that wrote what `read` reads.
    fn writer(&self, read: Spot) -> Option<Spot> {
        let picture = Some(self.picture(read.stop)).filter(|picture| is_on_cube(picture))?;
        let byte = self.byte(read);
        let writers =
            (0..read.stop.call).rev().filter(|call| self.movement(*call).written.memory == picture.memory);
        writers.map(|call| Stop { call, side: Side::Written }).find_map(|stop| self.spot(stop, byte, read))
    }

    fn after(&self, mut spot: Spot) -> Vec<Spot> {
        let mut found = Vec::new();
        loop {
            let Stop { call, side } = spot.stop;
            let written = Stop { call, side: Side::Written };
            let later = match side {
                Side::Read(0) if self.is_product(call) => Some(Spot { stop: written, column: None, ..spot }),
                Side::Read(_) if self.is_product(call) => Some(Spot { stop: written, row: None, ..spot }),
                Side::Read(_) => self
                    .movement(call)
                    .destination_of(self.byte(spot))
                    .and_then(|byte| self.spot(written, byte, spot)),
                Side::Written => self.reader(spot),
            };
            let Some(later) = later else { return found };
            found.push(later);
            spot = later;
        }
    }

    /// The first call that reads what `written` has written, unless a copy overwrites it before that.
    fn reader(&self, written: Spot) -> Option<Spot> {
        let picture = Some(self.picture(written.stop)).filter(|picture| is_on_cube(picture))?;
        let byte = self.byte(written);
        for call in written.stop.call + 1..self.0.len() {
            let movement = self.movement(call);
            let operands = (0..movement.read.len()).filter(|at| movement.read[*at].memory == picture.memory);
            let mut stops = operands.map(|operand| Stop { call, side: Side::Read(operand) });
            if let Some(spot) = stops.find_map(|stop| self.spot(stop, byte, written)) {
                return Some(spot);
            }
            if movement.written.memory == picture.memory && movement.source_of(byte).is_some() {
                return None;
            }
        }
        None
    }
}
