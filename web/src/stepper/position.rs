//! Where the stepper stands, and the window of calls that it has fetched around that place.

use std::sync::Arc;

use ascend_report::view::{Answer, Query, Step, Steps, StepsFrom};
use leptos::prelude::*;

use crate::state::{App, Cursor};
use crate::widgets::watch;

/// Windows begin at multiples of this, which is half their length, so the next is fetched before it is needed.
const STRIDE: u64 = 64;
/// A window begins at least this many calls before the cursor.
const MARGIN: u64 = 24;
/// Past the last call of any run. Asking for it finds the end of a run that stopped early.
const FAR: u64 = 1 << 40;

#[derive(Clone, Copy)]
pub enum Move {
    Back,
    Forward,
    PreviousTile,
    NextTile,
    To(u64),
    End,
}

#[derive(Clone, Copy)]
pub struct Position {
    pub app: App,
    pub window: RwSignal<Option<Arc<Steps>>>,
    /// The call on show. It stays while the cursor is outside the window and the next is on its way.
    pub step: Memo<Option<Step>>,
}

impl Position {
    /// Follows the app's cursor for as long as the calling component lives.
    pub fn follow(app: App) -> Self {
        let window = RwSignal::new(None::<Arc<Steps>>);
        let query = move || {
            let Cursor { block, from, .. } = app.cursor.get();
            let from = match from {
                StepsFrom::Step(number) => StepsFrom::Step(number.saturating_sub(MARGIN) / STRIDE * STRIDE),
                tile => tile,
            };
            Some(Query::Steps { block, from })
        };
        app.keep_answered(window, query, |answer| match answer {
            Answer::Steps(steps) => Some(Arc::new(steps)),
            _ => Some(Arc::new(Steps { block: 0, total: Some(0), steps: Vec::new() })),
        });
        // Only an answer to the cursor's own question arrives, so it says which call a tile or a fault means.
        watch(move || {
            let (Some(window), cursor) = (window.get(), app.cursor.get_untracked()) else { return };
            if cursor.between.is_some() {
                return;
            }
            let last = window.total.map_or(0, |total| total.saturating_sub(1));
            let number = match (find(&window, cursor), cursor.from, window.steps.first()) {
                (Some(step), ..) | (None, StepsFrom::Tile(_), Some(step)) => step.number,
                (None, StepsFrom::Step(number), _) => number.min(last),
                (None, StepsFrom::Tile(_), None) => last,
            };
            app.cursor.set(Cursor::at_step(cursor.block, number));
        });
        let step = Memo::new(move |before: Option<&Option<Step>>| {
            let window = window.get()?;
            let cursor = app.cursor.get();
            let kept = || before?.as_ref().filter(|_| window.total != Some(0));
            find(&window, cursor).or_else(kept).cloned()
        });
        Self { app, window, step }
    }

    /// The number of the call that is wanted, which runs ahead of the one on show under a held key.
    pub fn number(self) -> u64 {
        match self.app.cursor.get() {
            Cursor { from: StepsFrom::Step(number), fault: None, .. } => number,
            _ => self.step.read().as_ref().map_or(0, |step| step.number),
        }
    }

    /// Whether it stands at a statement that no call has come before.
    pub fn is_before_calls(self) -> bool {
        self.app.cursor.get().between.is_some_and(|between| between.calls == 0)
    }

    pub fn total(self) -> Option<u64> {
        self.window.get()?.total
    }

    /// The last call that is known to exist.
    pub fn last(self) -> u64 {
        let seen = || Some(self.window.get()?.steps.last()?.number);
        self.total().map(|total| total.saturating_sub(1)).or_else(seen).unwrap_or(0)
    }

    /// Whether the call on show is not yet the one that is wanted.
    pub fn is_behind(self) -> bool {
        let cursor = self.app.cursor.get();
        self.window.get().is_none_or(|window| window.total != Some(0) && find(&window, cursor).is_none())
    }

    pub fn can(self, movement: Move) -> bool {
        match movement {
            Move::Back | Move::PreviousTile if self.is_before_calls() => false,
            Move::Forward if self.is_before_calls() => self.total() != Some(0),
            Move::Back if self.app.cursor.get().between.is_some() => true,
            Move::Back | Move::PreviousTile => self.number() > 0,
            Move::Forward | Move::NextTile => self.total().is_none_or(|total| self.number() + 1 < total),
            Move::To(_) | Move::End => true,
        }
    }

    pub fn go(self, movement: Move) {
        untrack(|| {
            if !self.can(movement) {
                return;
            }
            let cursor = self.app.cursor.get();
            let tile = match cursor.from {
                StepsFrom::Tile(tile) => Some(tile),
                StepsFrom::Step(_) => self.step.read().as_ref().and_then(|step| step.tile),
            };
            let from = match movement {
                Move::Back if cursor.between.is_some() => cursor.from,
                Move::Forward if self.is_before_calls() => cursor.from,
                Move::Back => StepsFrom::Step(self.number() - 1),
                Move::Forward => StepsFrom::Step(self.number() + 1),
                Move::To(number) => StepsFrom::Step(number),
                Move::End => StepsFrom::Step(self.total().unwrap_or(FAR).saturating_sub(1)),
                Move::NextTile => StepsFrom::Tile(tile.map_or(0, |tile| tile.saturating_add(1))),
                Move::PreviousTile => {
                    tile.and_then(|tile| tile.checked_sub(1)).map_or(StepsFrom::Step(0), StepsFrom::Tile)
                }
            };
            self.app.cursor.set(Cursor { from, ..Cursor::at(cursor.block, None) });
        });
    }
}

/// The call that `cursor` means, if `window` shows which that is.
fn find(window: &Steps, cursor: Cursor) -> Option<&Step> {
    let mut steps = window.steps.iter().filter(|_| window.block == cursor.block);
    let is_sought = |step: &&Step| step.faults.iter().any(|(code, _)| Some(*code) == cursor.fault);
    let at_fault = steps.clone().find(is_sought);
    at_fault.or_else(|| steps.find(|step| cursor.from == StepsFrom::Step(step.number)))
}
