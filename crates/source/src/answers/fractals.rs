//! The product that a call of a cube core belongs to: its matrices in each memory, and an element's way through them.

use alloc::{string::String, vec::Vec};

use ascend_device::Memory;
use ascend_device::record::{Picture, Touch, TraceRequest};
use ascend_engine::inspect::{Replays, steps};
use ascend_engine::run::Run;
use ascend_report::view::{Fractal, Fractals, Matrix, Pointed, Station, Whereabouts};

use super::trail::{Calls, Side, Spot, Stop};
use crate::outputs::OutputRun;

/// A trace has at least this many calls on either side of the one that is asked about.
const REACH: u64 = 512;
const MOST_FRACTALS: u64 = 4096;

/// `None` if it needs more slices.
pub(super) fn fractals(
    output: &OutputRun,
    replays: &mut Replays,
    block: u32,
    number: u64,
    pointed: Option<Pointed>,
) -> Option<Fractals> {
    let run = &output.run;
    if !run.has_launched || block >= run.workload.launch().num_blocks {
        return Some(Fractals::default());
    }
    let request = TraceRequest {
        block,
        runs_all_blocks: true,
        from_step: (number / REACH).saturating_sub(1) * REACH,
        from_tile: None,
        most_events: 3 * REACH as usize,
        is_brief: false,
    };
    let calls = Calls::of(&replays.trace(run, output.values(), request)?.events);
    if calls.0.is_empty() {
        return Some(Fractals::default());
    }
    // Bookkeeping keeps the picture of the last call that had one.
    let nearest = calls.0.iter().rposition(|(event, _)| event.number <= number).unwrap_or(0);
    let current = (calls.0[nearest].0.number == number).then_some(nearest);
    let scene = Scene { stops: stops_around(&calls, nearest), calls, current };
    let start = pointed.and_then(|pointed| scene.spot(pointed));
    let trail = start.map(|start| scene.calls.trail(start)).unwrap_or_default();
    Some(Fractals {
        stations: scene.stops.iter().map(|(matrix, stop)| scene.station(*matrix, *stop)).collect(),
        trail: trail.into_iter().map(|spot| scene.whereabouts(run, spot)).collect(),
    })
}

fn first_element(call: usize, side: Side) -> Spot {
    Spot { stop: Stop { call, side }, row: Some(0), column: Some(0) }
}

/// The way of the call's own first element, and the ways of the other operand and the result of its product.
fn stops_around(calls: &Calls, call: usize) -> Vec<(Matrix, Stop)> {
    let own = calls.trail(first_element(call, Side::Written));
    let Some(product) = own.iter().map(|spot| spot.stop.call).find(|call| calls.is_product(*call)) else {
        return own.iter().map(|spot| (Matrix::A, spot.stop)).collect();
    };
    let mut stops = Vec::new();
    for (operand, matrix) in [Matrix::A, Matrix::B].into_iter().enumerate() {
        let read = Stop { call: product, side: Side::Read(operand) };
        let is_own = call < product && own.iter().any(|spot| spot.stop == read);
        let trail = if is_own { own.clone() } else { calls.trail(first_element(product, read.side)) };
        let way_in = trail.iter().map(|spot| spot.stop).take_while(|stop| *stop != read);
        stops.extend(way_in.chain([read]).map(|stop| (matrix, stop)));
    }
    let sum = Stop { call: product, side: Side::Written };
    stops.extend(own.iter().map(|spot| (Matrix::C, spot.stop)).skip_while(|(_, stop)| *stop != sum));
    stops
}

struct Scene<'a> {
    calls: Calls<'a>,
    stops: Vec<(Matrix, Stop)>,
    /// The call that the stepper stands at, if it moves a matrix.
    current: Option<usize>,
}

fn memory_name(picture: &Picture) -> &'static str {
    picture.memory.map_or("GM", Memory::name)
}

impl Scene<'_> {
    fn spot(&self, Pointed { station, row, column }: Pointed) -> Option<Spot> {
        let &(_, stop) = self.stops.get(station as usize)?;
        let [rows, columns] = self.calls.picture(stop).shape();
        let is_inside = u64::from(row) < rows && u64::from(column) < columns;
        is_inside.then_some(Spot { stop, row: Some(row.into()), column: Some(column.into()) })
    }

    fn tensor(&self, stop: Stop) -> String {
        let (event, _) = self.calls.0[stop.call];
        let memory = self.calls.picture(stop).memory;
        let touches = if stop.side == Side::Written { &event.writes } else { &event.reads };
        let is_there = |touch: &&Touch| touch.home.map(|(_, memory)| memory) == memory;
        touches.iter().find(is_there).map(steps::name).unwrap_or_default()
    }

    /// Whether the current call reads or writes this element of `stop`.
    fn touches(&self, stop: Stop, row: u64, column: u64) -> bool {
        let Some(current) = self.current else { return false };
        let picture = self.calls.picture(stop);
        let movement = self.calls.movement(current);
        if stop.call == current || picture.memory.is_none() {
            return stop.call == current;
        }
        let byte = picture.address(row, column);
        let reads = movement.read.iter().any(|read| read.memory == picture.memory);
        (reads && movement.destination_of(byte).is_some())
            || (movement.written.memory == picture.memory && movement.source_of(byte).is_some())
    }

    fn station(&self, matrix: Matrix, stop: Stop) -> Station {
        let picture = self.calls.picture(stop);
        let [rows, columns] = picture.shape();
        let [height, width] = picture.fractal().map(|extent| extent.max(1));
        let across = columns.div_ceil(width);
        let count = rows.div_ceil(height).saturating_mul(across);
        let drawn = if height * width > 1 && count <= MOST_FRACTALS { count } else { 0 };
        let corners: Vec<[u64; 2]> =
            (0..drawn).map(|at| [at / across * height, at % across * width]).collect();
        let mut addresses: Vec<u64> =
            corners.iter().map(|[top, left]| picture.address(*top, *left)).collect();
        addresses.sort_unstable();
        let fractal = |&[top, left]: &[u64; 2]| Fractal {
            rank: addresses.partition_point(|address| *address < picture.address(top, left)) as u32,
            is_touched: self.touches(stop, top, left),
        };
        let fractals: Vec<Fractal> = corners.iter().map(fractal).collect();
        Station {
            matrix,
            memory: memory_name(picture),
            tensor: self.tensor(stop),
            order: picture.order,
            type_name: picture.type_name,
            shape: [rows, columns],
            fractal: [height, width],
            is_touched: self.touches(stop, 0, 0) || fractals.iter().any(|fractal| fractal.is_touched),
            fractals,
        }
    }

    /// The Mmads that add to one block of L0C share it, and the whole rows of A and columns of B that go into it.
    fn shows(&self, drawn: Stop, spot: Spot) -> bool {
        let sums = |call: usize| {
            self.calls.is_product(call).then(|| self.calls.movement(call).written.address(0, 0))
        };
        let is_same_sum = sums(drawn.call).is_some() && sums(drawn.call) == sums(spot.stop.call);
        let is_shared = drawn.side == Side::Written || spot.row.is_none() || spot.column.is_none();
        drawn == spot.stop || (is_same_sum && drawn.side == spot.stop.side && is_shared)
    }

    fn whereabouts(&self, run: &Run, spot: Spot) -> Whereabouts {
        let picture = self.calls.picture(spot.stop);
        let tensor = self.tensor(spot.stop);
        let byte = self.calls.byte(spot);
        let in_gm =
            run.problem.tensors().into_iter().find(|it| picture.memory.is_none() && it.name == tensor);
        let element = byte * 8 / picture.bits();
        Whereabouts {
            station: self.stops.iter().position(|(_, stop)| self.shows(*stop, spot)).map(|at| at as u32),
            memory: memory_name(picture),
            row: spot.row,
            column: spot.column,
            byte,
            index: in_gm.map(|spec| index_along_axes(element, &spec.shape)).unwrap_or_default(),
            tensor,
        }
    }
}

/// What lies past the tensor's end counts on along its first axis.
fn index_along_axes(element: u64, shape: &[u64]) -> Vec<u64> {
    let stride = |axis: usize| shape[axis + 1..].iter().product::<u64>().max(1);
    let along = |axis: usize| match axis {
        0 => element / stride(0),
        _ => element / stride(axis) % shape[axis].max(1),
    };
    (0..shape.len()).map(along).collect()
}
