//! Detail of a finished source run. What does not depend on a plan is answered as for a built-in kernel.

mod fractals;
mod statements;
mod trail;
mod workspace;

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use ascend_device::record::WriteRun;
use ascend_engine::inspect::{self, Replays, elements};
use ascend_reference::Data;
use ascend_report::view::{Answer, Element, Export, Fractals, Layout, Pointed, Query, Statements};
use ascend_spec::text::text;

use crate::outputs::OutputRun;
use crate::ran::{write_before, write_of};
use crate::run::SourceRun;
use crate::story;

const MAX_NUMBERS: u64 = 16_384;

impl SourceRun {
    pub fn answer(&self, replays: &mut Replays, query: &Query) -> Answer {
        if let Query::Export(what) = query
            && let Some(answer) = self.export_workspace(what)
        {
            return answer;
        }
        if let Query::Export(what) = query
            && *what != Export::CoresCsv
        {
            return Answer::File(self.export(what));
        }
        let Some(output) = self.shown().map(|shown| &self.outputs[shown]) else { return Answer::Nothing };
        match query {
            Query::Elements(indices) => Answer::Elements(output.elements(indices)),
            Query::Story(index) => story::story(self, output, replays, *index),
            Query::Numbers { tensor, rows, columns } if *tensor != output.run.problem.output().name => {
                Answer::Numbers(output.input_numbers(tensor, rows, columns).unwrap_or_default())
            }
            _ => inspect::answer(&output.run, output.values(), replays, query),
        }
    }

    /// The product that this call of `block` belongs to. `None` if it needs more slices.
    pub fn fractals(
        &self,
        replays: &mut Replays,
        block: u32,
        call: u64,
        pointed: Option<Pointed>,
    ) -> Option<Fractals> {
        match self.shown() {
            Some(shown) => fractals::fractals(&self.outputs[shown], replays, block, call, pointed),
            None => Some(Fractals::default()),
        }
    }

    /// `None` if it needs more slices.
    pub fn statements(&mut self, block: u32, from: u64) -> Option<Statements> {
        self.stepping.take_if(|stepping| (stepping.0, stepping.1) != (block, from));
        if self.stepping.is_none() {
            let started = self.launcher.as_ref().and_then(|launcher| launcher.start());
            self.stepping = started.map(|replay| (block, from, statements::watched(replay, block, from)));
        }
        let Some((.., replay)) = &mut self.stepping else {
            return Some(Statements { block, total: Some(0), statements: Vec::new() });
        };
        statements::read(replay, block).inspect(|_| self.stepping = None)
    }
}

impl OutputRun {
    /// The data, if the run ended with values.
    pub fn values(&self) -> Option<&Data> {
        Some(&self.data).filter(|_| self.run.has_values && self.run.outcome.is_some())
    }

    pub fn elements(&self, indices: &Range<u64>) -> Vec<Element> {
        let run = &self.run;
        let name = self.run.problem.output().name;
        let layout = self.run.workload.layout();
        let mut described = elements::describe(run, self.values(), indices);
        let runs = run.outcome.as_ref().map_or(&[][..], |outcome| &outcome.writes.runs);
        let near: Vec<_> = runs.iter().filter(|run| !run.near(indices).is_empty()).collect();
        let before = write_before(runs, indices.start).map(|(run, _)| run);
        let neighbours: Vec<WriteRun> = near.iter().copied().chain(before).cloned().collect();
        for element in &mut described {
            element.planned = None;
            // What was never written leads to the nearest write, as its finding does.
            let nearest = || {
                let before = write_before(&neighbours, element.index).map(|(run, _)| run);
                before.or(runs.first()).filter(|_| !self.is_in_place)
            };
            let writer = near.iter().copied().rfind(|run| write_of(run, element.index).is_some());
            element.line = writer.or_else(nearest).and_then(|run| run.line).map(Into::into);
            if self.against.is_none() {
                element.expected = None;
                element.difference = None;
            }
            element.summary = elements::summary(run, element, &name, &layout);
            if let (true, Some(outcome)) = (self.is_in_place && element.writes.is_empty(), &run.outcome) {
                let index = element.index;
                let value = element.actual.as_deref().unwrap_or("?");
                element.wrong = outcome.wrong.contains(index);
                if !element.wrong {
                    element.summary = text!(
                        "{name}[{index}] = {value}, as it was.",
                        "{name}[{index}] = {value}，保持原值。"
                    );
                }
            }
        }
        described
    }

    /// An input that has the output's elements lies as that does. A matmul's A and B lie as M x K and K x N.
    fn input_numbers(&self, name: &str, rows: &Range<u64>, columns: &Range<u64>) -> Option<Vec<String>> {
        let inputs = self.run.problem.inputs();
        let layout = self.run.workload.layout();
        let number = inputs.iter().position(|input| input.name == name)?;
        let input = &inputs[number];
        let bytes = self.values()?.inputs.get(number)?;
        let count =
            rows.end.saturating_sub(rows.start).saturating_mul(columns.end.saturating_sub(columns.start));
        let matrix = match (&layout, number) {
            (Layout::Matmul(grid), 0) => Some([grid.m, grid.k]),
            (Layout::Matmul(grid), 1) => Some([grid.k, grid.n]),
            _ => None,
        };
        let index = |row: u64, column: u64| match matrix {
            Some([height, width]) if row >= height || column >= width => None,
            Some([height, width]) if input.shape == [height, width] => Some(row * width + column),
            Some([height, width]) => (input.shape == [width, height]).then_some(column * height + row),
            None if input.elements() == self.run.problem.output().elements() => layout.index(row, column),
            None => (row == 0).then_some(column),
        };
        let places = rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)));
        let numbers = places.map(|(row, column)| elements::read(input.dtype, bytes, index(row, column)?));
        (1..=MAX_NUMBERS).contains(&count).then(|| numbers.map(Option::unwrap_or_default).collect())
    }
}
