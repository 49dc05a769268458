//! A source run's part of the report's JSON.

use serde::{Serialize, Serializer};

use crate::view::{OutputSummary, Printed, SourceView, WrittenFile};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary<'a> {
    entry: &'a str,
    shown: &'a str,
    outputs: &'a [OutputSummary],
    host_printed: &'a str,
    printed: &'a [Printed],
    exit_status: Option<i32>,
    written_files: &'a [WrittenFile],
}

impl<'a> From<&'a SourceView> for Summary<'a> {
    fn from(view: &'a SourceView) -> Self {
        let SourceView { form, shown, outputs, host_printed, printed, exit_status, written_files, .. } = view;
        Self {
            entry: &form.entry.value,
            shown,
            outputs,
            host_printed,
            printed,
            exit_status: *exit_status,
            written_files,
        }
    }
}

/// A field's value: a number if it reads as one, and else its text.
pub(super) struct FieldValue<'a>(&'a str);

impl Serialize for FieldValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0.parse::<i64>(), self.0.parse::<u64>(), self.0.parse::<f64>()) {
            (Ok(number), ..) => serializer.serialize_i64(number),
            (_, Ok(number), _) => serializer.serialize_u64(number),
            (.., Ok(number)) if number.is_finite() => serializer.serialize_f64(number),
            _ => serializer.serialize_str(self.0),
        }
    }
}

pub(super) fn tiling(view: &SourceView) -> impl Iterator<Item = (&str, FieldValue<'_>)> {
    view.form.tiling.iter().map(|field| (&*field.key, FieldValue(&field.value)))
}
