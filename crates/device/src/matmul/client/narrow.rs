//! Operands of 8-bit and 4-bit floats, and the scales of an MX matmul (Huawei's page `MxMatmul场景`).
//!
//! Such an operand travels as `int8_t` or `int4b_t` does, and becomes floats in the Mmad. Under MX each 32 of its
//! elements along K have a power of two as their scale. Scales are stored in pairs, each for 64 elements.

use alloc::vec::Vec;

use super::form::{Form, Format, Home, Layout};
use super::legality::{needs, refuse_first};
use super::source::Source;
use crate::check::Hole;
use crate::chip::{Arch, FRACTAL};
use crate::fault::MatmulFault;
use crate::isa::{Issuer, OperandOrder};
use crate::math::narrow_float::GROUP;
pub use crate::math::narrow_float::NarrowFloat;
pub(super) use crate::math::narrow_float::PAIR;
use crate::matmul::feed::Part;
use crate::ranges::Span;

/// How the pairs of an operand's scales are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum PairOrder {
    /// Lane by lane: a plain scaleA, or a transposed scaleB.
    #[default]
    AlongK,
    /// All lanes' first pairs, and then their second.
    AcrossK,
    /// NZ: as across K, but for 16 lanes at a time.
    Fractals,
}

/// scaleA or scaleB.
#[derive(Debug, Default)]
pub(super) struct Scales {
    pub source: Option<Source>,
    pub order: PairOrder,
    /// The lanes and the K that the tensor is for.
    pub stored: [u64; 2],
    /// Those of the block in L0, as they are stored, and its pairs for each lane.
    loaded: Vec<u8>,
    pairs: u64,
}

impl Scales {
    /// The bytes of the scales of `lanes` × `k` elements in NZ.
    pub fn fractal_bytes(lanes: u64, k: u64) -> u64 {
        2 * lanes.next_multiple_of(FRACTAL) * k.div_ceil(PAIR)
    }

    /// Brings the scales of a block. Gives those that are never-written, with their lanes as the rows.
    pub fn load(&mut self, issuer: &mut Issuer, [lanes, depth]: &Part) -> Vec<Hole> {
        let Some(source) = &self.source else { return Vec::new() };
        let count = lanes.end - lanes.start;
        let first = depth.start / PAIR;
        let pairs = depth.end.div_ceil(PAIR) - first;
        let stored_pairs = self.stored[1].div_ceil(PAIR);
        // The first row and their number; and in pairs, the first of a row, their number and the pitch.
        let [row, rows, column, columns, pitch] = match self.order {
            PairOrder::AlongK => [lanes.start, count, first, pairs, stored_pairs],
            PairOrder::AcrossK => [first, pairs, lanes.start, count, self.stored[0]],
            PairOrder::Fractals => [
                lanes.start / FRACTAL,
                count.div_ceil(FRACTAL),
                FRACTAL * first,
                FRACTAL * pairs,
                FRACTAL * stored_pairs,
            ],
        };
        let span = Span { start: 2 * (row * pitch + column), len: 2 * columns, pitch: 2 * pitch, rows };
        let mut spoiled = Vec::new();
        for (row, bytes, origin) in source.holes(issuer, span) {
            let columns = (bytes.start / 2..bytes.end.div_ceil(2)).take(count.max(FRACTAL) as usize);
            let lanes = columns.map(|column| match self.order {
                PairOrder::AlongK => row,
                PairOrder::AcrossK => column,
                PairOrder::Fractals => row * FRACTAL + column % FRACTAL,
            });
            spoiled.extend(lanes.filter(|lane| *lane < count).map(|lane| (lane, 0..1, origin.clone())));
        }
        self.loaded = source.read(issuer, span);
        self.pairs = pairs;
        spoiled
    }

    /// Scales the `elements` of the block in L0, which has `lanes` × `depth` of them in this `order`.
    pub fn apply(&self, elements: &mut [f32], [lanes, depth]: [u64; 2], order: OperandOrder) {
        for (index, element) in (0..lanes * depth).zip(elements) {
            let [lane, k] = match order {
                OperandOrder::AlongK => [index / depth, index % depth],
                OperandOrder::AcrossK => [index % lanes, index / lanes],
            };
            let pair = match self.order {
                PairOrder::AlongK => lane * self.pairs + k / PAIR,
                PairOrder::AcrossK => k / PAIR * lanes + lane,
                PairOrder::Fractals => (lane / FRACTAL * self.pairs + k / PAIR) * FRACTAL + lane % FRACTAL,
            };
            // `fp8_e8m0_t` is only an exponent, and its largest is NaN.
            *element = match self.loaded.get((2 * pair + k / GROUP % 2) as usize) {
                Some(&code) if code < u8::MAX => libm::ldexpf(*element, i32::from(code) - 127),
                _ => f32::NAN,
            };
        }
    }
}

/// The template arguments of an object with narrow floats or with scales.
pub(super) fn check_form(issuer: &mut Issuer, form: &Form) -> Option<()> {
    let [a, b] = form.inputs;
    if let Some(narrow) = a.narrow.filter(|_| issuer.arch() != Arch::Dav3510) {
        issuer.refuse_form(narrow.cpp_name(), "")?;
    }
    let what = "MatmulTypeWithScale";
    let is_mx = a.scales.is_some() || b.scales.is_some();
    let is_modelled = |(home, format): (Home, Format)| match format {
        Format::Nz => home != Home::L0C,
        Format::Nd | Format::Vector => home == Home::Gm,
        _ => false,
    };
    let rules = [
        (a.scales.is_some() != b.scales.is_some(), needs(what, "MatmulTypeWithScale (A_TYPE, B_TYPE)")),
        (
            is_mx && matches!(a.narrow, None | Some(NarrowFloat::HiFloat8)),
            needs(what, "fp8_e4m3fn_t / fp8_e5m2_t / fp4x2_e2m1_t / fp4x2_e1m2_t"),
        ),
        (
            a.narrow.is_some() && form.config.is_packed[0] && !is_mx,
            needs("fp4x2_e2m1_t / fp4x2_e1m2_t", what),
        ),
        (a.narrow.is_some() && form.is_sparse(), needs("SparseMatmulType", "int8_t")),
        (is_mx && form.options.is_dual_master, MatmulFault::Excludes { what, with: "enableMixDualMaster" }),
        (is_mx && a.layout != Layout::None, MatmulFault::NotModelled("IterateBatch (MatmulTypeWithScale)")),
        (
            !a.scales.into_iter().chain(b.scales).all(is_modelled),
            MatmulFault::NotModelled("SCALE_FORMAT != CubeFormat::NZ && SCALE_POSITION != TPosition::GM"),
        ),
    ];
    refuse_first(issuer, rules)
}
