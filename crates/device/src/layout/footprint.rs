//! The bytes that loops touch at one of their ends, as the few rectangles that the checks want.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::nest::{End, Inner};
use crate::ranges::Span;

/// The bytes that hold any of `bits`.
pub(crate) fn bytes_of(bits: &Range<i64>) -> Range<u64> {
    bits.start as u64 / 8..(bits.end as u64).div_ceil(8)
}

/// Rectangles that cover exactly what one nest touches. They may overlap.
pub(super) fn rectangles(nest: Inner, end: End) -> Vec<Span> {
    let mut strides: Vec<[u64; 2]> =
        nest.loops.iter().map(|it| [it.stride(end).unsigned_abs(), it.count]).collect();
    strides.sort_unstable();
    let mut len = nest.len as u64;
    let mut apart: Vec<[u64; 2]> = Vec::new();
    for [stride, count] in strides {
        match apart.last_mut() {
            None if stride <= len => len += (count - 1) * stride,
            Some([pitch, rows]) if stride == *pitch * *rows => *rows *= count,
            _ => apart.push([stride, count]),
        }
    }
    let longest =
        (0..apart.len()).filter(|it| apart[*it][0].is_multiple_of(8)).max_by_key(|it| apart[*it][1]);
    let [pitch, rows] = longest.map_or([len, 1], |longest| apart.remove(longest));
    let mut starts = vec![nest.hull(end).start as u64];
    for [stride, count] in apart {
        starts = starts.iter().flat_map(|start| (0..count).map(move |turn| start + turn * stride)).collect();
    }
    let rectangle = |start: u64| {
        let first = bytes_of(&(start as i64..(start + len) as i64));
        let len = first.end - first.start;
        Span { start: first.start, len, pitch: if rows == 1 { len } else { pitch / 8 }, rows }
    };
    starts.into_iter().map(rectangle).collect()
}

/// The same bytes, each once and in order, in as few rectangles as come easily.
pub(super) fn union(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|right, left| {
        let is_beside = [left.pitch, left.rows, left.start + left.len]
            == [right.pitch, right.rows, right.start]
            && left.len + right.len <= left.pitch;
        if is_beside {
            left.len += right.len;
        }
        is_beside
    });
    if spans.len() <= 1 && spans.iter().all(|span| span.rows == 1 || span.len <= span.pitch) {
        return spans;
    }
    let mut runs: Vec<Range<u64>> = spans.into_iter().flat_map(Span::runs).collect();
    runs.sort_unstable_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
    let mut spans: Vec<Span> = Vec::new();
    for run in runs {
        let len = run.end - run.start;
        match spans.last_mut().filter(|last| last.len == len) {
            Some(last) if last.rows == 1 => *last = Span { pitch: run.start - last.start, rows: 2, ..*last },
            Some(last) if last.row(last.rows) == run => last.rows += 1,
            _ => spans.push(Span::run(run.start, len)),
        }
    }
    spans
}
