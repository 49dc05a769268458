//! A finding's lines of source, with carets under its places.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use ascend_scenario::Location;
use ascend_scenario::source::SourceFile;

use crate::terminal::plain;

/// The bytes of `text` that a location covers.
fn span(text: &str, location: &Location) -> Option<std::ops::Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(location.line.checked_sub(1)? as usize).map(str::len).sum();
    let line = lines.next().unwrap_or_default().trim_end_matches('\n');
    let at = |characters: u32| {
        start + line.char_indices().nth(characters as usize).map_or(line.len(), |(at, _)| at)
    };
    let first = location.column.saturating_sub(1);
    Some(at(first)..at(first.saturating_add(location.length)))
}

/// The first location is the finding's own.
pub fn render(locations: &[Location], sources: &[SourceFile]) -> Option<String> {
    let first = locations.first()?;
    let mut group = Group::with_level(Level::ERROR);
    let mut files: Vec<&SourceFile> =
        sources.iter().filter(|file| locations.iter().any(|it| it.file == file.name)).collect();
    files.sort_by_key(|file| file.name != first.file);
    for file in files {
        let marks = locations.iter().filter(|location| location.file == file.name).filter_map(|location| {
            let kind = if location == first { AnnotationKind::Primary } else { AnnotationKind::Context };
            Some(kind.span(span(&file.text, location)?))
        });
        group = group.element(Snippet::source(&file.text).path(plain(&file.name)).annotations(marks));
    }
    Some(Renderer::plain().render(&[group]))
}
