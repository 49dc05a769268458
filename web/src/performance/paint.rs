//! Draws one frame of the timeline.

use ascend_report::view::{Bar, WaitedFor, Writer};

use super::scene::{RULER, Row, Scene, Spot};
use super::track::Track;
use super::words::{is_mixed, lane_name, verb};
use crate::figures::duration;
use crate::geometry::Rect;
use crate::i18n::{pick, tr};
use crate::map::paint::pen::{Align, Font, Pen};
use crate::map::palette::{Colour, ColourBy, Colouring, Palette};

/// Tiles take the first hues in turn. The one after them, a grey, is for merged bars.
const TILE_HUES: u32 = 7;
/// Lanes lower than this have no words.
const LEGIBLE: f64 = 12.0;

struct Painter<'a> {
    pen: &'a Pen<'a>,
    palette: &'a Palette,
    scene: &'a Scene,
    frame: Rect,
    rows: Vec<Row>,
}

pub fn paint(pen: &Pen, palette: &Palette, scene: &Scene) {
    let painter = Painter { pen, palette, scene, frame: scene.frame(), rows: scene.rows() };
    let frame = painter.frame;
    let each_row = |draw: &dyn Fn(Row, &Track)| {
        for row in painter.rows.iter().filter(|row| row.top + row.height > RULER) {
            if let Some(track) = scene.track(row.is_pinned) {
                draw(*row, track);
            }
        }
    };
    pen.clipped(frame, &|| each_row(&|row, track| painter.bed(row, track)));
    painter.ruler();
    pen.clipped(Rect { left: 0.0, ..frame }, &|| each_row(&|row, track| painter.names(row, track)));
    pen.clipped(frame, &|| {
        let dimmed = if scene.lit.is_some() { 0.35 } else { 1.0 };
        pen.faded(dimmed, &|| each_row(&|row, track| painter.bars(row, track, false)));
        if scene.lit.is_some() {
            each_row(&|row, track| painter.bars(row, track, true));
        }
        for (spot, colour) in [(&scene.pointed, &palette.soft_ink), (&scene.picked, &palette.accent)] {
            spot.as_ref().and_then(|spot| painter.mark(spot, colour));
        }
    });
    painter.thumbs();
}

impl Painter<'_> {
    /// Kept near the frame, since a canvas loses precision far outside itself.
    fn x(&self, us: f64) -> f64 {
        let share = (us - self.scene.us.start) / self.scene.span();
        (self.frame.left + share * self.frame.width()).max(self.frame.left - 8.0).min(self.frame.right + 8.0)
    }

    fn band(&self, row: Row) -> Rect {
        let inset = if row.height < 6.0 { 0.0 } else { (row.height / 14.0).round().max(1.0) };
        Rect { top: row.top + inset, bottom: row.top + row.height - inset, ..self.frame }
    }

    /// The lane's ground, which ends where its run does.
    fn bed(&self, row: Row, track: &Track) {
        let bed = Rect { right: self.x(track.performance.total_us), ..self.band(row) };
        self.pen.faded(0.6, &|| self.pen.fill(bed, &self.palette.sunken));
        if row.lane.is_multiple_of(track.lanes_per_group()) && row.height >= LEGIBLE {
            let mut launched = None;
            track.visit(row.lane, &(0.0..self.scene.us.end), &mut |bar, _, _| {
                launched.get_or_insert(bar.start);
            });
            let launch = Rect { right: self.x(launched.unwrap_or(0.0)), ..bed };
            if launch.width() >= 44.0 {
                let words = pick("launch", "启动");
                self.pen.text(words, launch.centre(), Align::Centre, Font::Label, &self.palette.faint_ink);
            }
        }
    }

    fn ruler(&self) {
        let Self { pen, palette, scene, frame, .. } = self;
        let least = scene.span() / frame.width() * (64.0 + 6.0 * (scene.us.end / scene.span()).log10());
        let power = 10f64.powi(least.log10().floor() as i32);
        let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= least).unwrap_or(10.0) * power;
        let (per_unit, unit) = if step >= 1000.0 { (1000.0, "ms") } else { (1.0, "µs") };
        let decimals = (-(step / per_unit * 1.001).log10().floor()).max(0.0) as usize;
        for tick in (scene.us.start / step).ceil() as u64..=(scene.us.end / step) as u64 {
            let x = self.x(tick as f64 * step);
            let value = tick as f64 * step / per_unit;
            pen.faded(0.35, &|| pen.vertical(x, Rect { top: RULER - 4.0, ..*frame }, &palette.line, 1.0));
            let label = format!("{value:.decimals$}");
            let x = x.min(scene.size.0 - 2.0 - pen.measure(&label, Font::Label) / 2.0);
            pen.text(&label, (x, RULER - 13.0), Align::Centre, Font::Label, &palette.faint_ink);
        }
        pen.text(unit, (16.0, RULER - 13.0), Align::Left, Font::Label, &palette.faint_ink);
        pen.horizontal(RULER - 1.0, *frame, &palette.line, 1.0);
    }

    /// Which part of the run is in view, and which of its cores.
    fn thumbs(&self) {
        let Self { pen, palette, scene, frame, .. } = self;
        if !scene.shows_everything() {
            let rail = Rect { top: 2.0, bottom: 6.0, ..*frame };
            let at = |us: f64| rail.left + us / scene.limit() * (rail.width() - 6.0);
            pen.fill(rail, &palette.sunken);
            pen.fill(
                Rect { left: at(scene.us.start), right: at(scene.us.end) + 6.0, ..rail },
                &palette.accent,
            );
        }
        let groups = f64::from(scene.groups());
        if scene.groups_in_view() < groups && !scene.comparing {
            let at = |group: f64| frame.top + group / groups * (frame.height() - 8.0);
            let top = at(scene.first_group);
            let bottom = at(scene.first_group + scene.groups_in_view()) + 4.0;
            pen.fill(Rect { left: frame.right + 6.0, right: frame.right + 10.0, top, bottom }, &palette.line);
        }
    }

    fn names(&self, row: Row, track: &Track) {
        let Self { pen, palette, scene, frame, .. } = self;
        let performance = &track.performance;
        let lanes = track.lanes_per_group();
        let group = row.lane / lanes;
        let is_first = row.lane.is_multiple_of(lanes);
        let is_lit = scene.lit.is_some_and(|(block, _)| track.group_of(block) == group);
        let ink = if is_lit { &palette.accent } else { &palette.ink };
        let title = || tr!("Core {group}", "核 {group}");
        if scene.is_squeezed() {
            if is_first && group.is_multiple_of((16.0 / scene.pitch()).ceil().max(1.0) as u32) {
                let y = row.top + (row.height * f64::from(lanes) / 2.0).max(7.0);
                pen.text(&title(), (frame.left - 8.0, y), Align::Right, Font::Label, ink);
            }
            return;
        }
        if is_first {
            let mut title = title();
            if scene.comparing {
                let run = if row.is_pinned { pick("Pinned", "基准") } else { pick("Current", "当前") };
                title = format!("{run} · {title}");
                let total = duration(performance.total_us);
                let end = self.x(performance.total_us);
                let x = end.min(frame.right).max(80.0 + pen.measure(&title, Font::Strong));
                pen.text(&total, (x - 5.0, row.top - 10.0), Align::Right, Font::Strong, &palette.ink);
                let bottom = row.top + row.height * f64::from(lanes);
                pen.vertical(end, Rect { top: row.top - 17.0, bottom, ..*frame }, &palette.soft_ink, 1.0);
            }
            pen.text(&title, (16.0, row.top - 10.0), Align::Left, Font::Strong, ink);
        }
        if row.height >= LEGIBLE {
            let ((core, pipe), y) = (lane_name(performance, row.lane), row.top + row.height / 2.0);
            pen.text(pipe, (frame.left - 8.0, y), Align::Right, Font::Number, &palette.ink);
            let note = match is_mixed(performance) {
                true if is_first || lane_name(performance, row.lane - 1).0 != core => &core,
                false if frame.left > 100.0 => verb(pipe),
                _ => "",
            };
            pen.text(note, (16.0, y), Align::Left, Font::Label, &palette.faint_ink);
        }
    }

    /// The bars of a row that are in the selection, or those that are not.
    fn bars(&self, row: Row, track: &Track, lit: bool) {
        let Self { pen, palette, scene, .. } = self;
        let Some(plan) = &track.overview.plan else { return };
        let colouring = Colouring::new(palette, ColourBy::Tile, &plan.layout);
        let hue = |hue: u32| colouring.of(Writer { block: 0, sub_block: 0 }, hue, false);
        let is_lit = |bar: &Bar| {
            let has = |(block, tile): (u32, Option<u32>)| {
                bar.block == block && (tile.is_none() || tile == bar.tile)
            };
            scene.lit.is_some_and(has)
        };
        let band = self.band(row);
        // The scalar pipe is idle most of the time, so its waits would only be noise.
        let shows_waits = band.height() >= LEGIBLE && lane_name(&track.performance, row.lane).1 != "S";
        // Neighbouring merged bars of one height are drawn as one, which keeps dense frames quick.
        let mut stretch = Rect::default();
        track.visit(row.lane, &scene.us, &mut |bar, call, us| {
            if is_lit(bar) != lit {
                return;
            }
            let left = self.x(us.start);
            let mut rect = Rect { left, right: self.x(us.end).max(left + 1.0), ..band };
            if bar.count > 1 || rect.width() < 2.0 && band.height() < LEGIBLE {
                rect.top = band.bottom - (band.height() * f64::from(bar.density)).round().max(1.0);
                if rect.width() >= 110.0 && rect.height() >= LEGIBLE {
                    let count = bar.count;
                    pen.fill(rect, hue(TILE_HUES));
                    let words = tr!("{count} instructions", "{count} 条指令");
                    pen.text(&words, rect.centre(), Align::Centre, Font::Label, &palette.data_ink);
                } else if rect.top == stretch.top && rect.left <= stretch.right + 0.5 {
                    stretch.right = rect.right;
                } else {
                    pen.fill(std::mem::replace(&mut stretch, rect), hue(TILE_HUES));
                }
                return;
            }
            if shows_waits && matches!(bar.waited_for, WaitedFor::Lane(_)) {
                let wait = Rect { left: self.x(bar.start - f64::from(bar.waited_us)), right: left, ..band };
                pen.horizontal(band.centre().1, wait, &palette.line, 1.0);
            }
            if rect.width() >= 4.0 {
                rect.right -= 1.0;
            }
            pen.fill(rect, bar.tile.map_or(&palette.line, |tile| hue(tile % TILE_HUES)));
            if band.height() < LEGIBLE {
                return;
            }
            let contended = self.x(bar.end - f64::from(bar.contended_us)).max(rect.left);
            pen.fill(Rect { left: contended, top: rect.bottom - 2.0, ..rect }, &palette.soft_ink);
            let seen = Rect { left: left.max(band.left), right: rect.right.min(band.right), ..rect };
            if seen.width() >= 12.0 {
                let wordings = match bar.tile {
                    Some(tile) => [format!("{call} · {tile}"), tile.to_string()],
                    None => [call.into(), String::new()],
                };
                if let Some((words, _)) = pen.fitting(&wordings, Font::Label, seen.width() - 5.0) {
                    pen.text(words, seen.centre(), Align::Centre, Font::Label, &palette.data_ink);
                }
            }
        });
        pen.fill(stretch, hue(TILE_HUES));
    }

    /// Outlines a bar, and shows how long it waited and on which lane.
    fn mark(&self, Spot { is_pinned, bar, .. }: &Spot, colour: &Colour) -> Option<()> {
        let band_of = |lane: u32| {
            let row = self.rows.iter().find(|row| row.is_pinned == *is_pinned && row.lane == lane)?;
            Some(self.band(*row))
        };
        let pen = self.pen;
        let band = band_of(bar.lane)?;
        let left = self.x(bar.start);
        let y = band.centre().1;
        pen.outline(
            Rect { left, right: self.x(bar.end).max(left + 2.0), ..band }.grown(1.0, 1.0),
            colour,
            2.0,
        );
        if bar.count == 1 {
            let since = self.x(bar.start - f64::from(bar.waited_us));
            pen.dashed(&|| pen.line(&[(since, y), (left, y)], colour, 1.0));
            if let WaitedFor::Lane(index) = bar.waited_for {
                let lanes = self.scene.track(*is_pinned)?.lanes_per_group();
                let from = band_of(bar.lane / lanes * lanes + u32::from(index))?.centre().1;
                pen.line(&[(left, from), (left, y)], colour, 1.5);
                pen.ring((left, from), 2.5, colour);
            }
        }
        Some(())
    }
}
