//! As much of CMake as says what a sample is built from, for which chip, and with which macros.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

/// The variable that names the chip's architecture.
pub(super) const ARCHITECTURE: &str = "CMAKE_ASC_ARCHITECTURES";

pub type Variables = BTreeMap<String, String>;

#[derive(Debug, Default, PartialEq)]
pub struct Build {
    /// Those of the first executable, and then of the libraries. Empty without an executable.
    pub sources: Vec<String>,
    /// Such as `dav-2201`.
    pub architecture: Option<String>,
    pub defines: Vec<(String, String)>,
}

/// Replaces `${NAME}` and `$NAME`. `$<` is left alone.
pub fn expand(word: &str, variables: &Variables) -> String {
    let mut pieces = word.split('$');
    let mut expanded = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let bare = piece
            .split_at(piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len()));
        match piece.strip_prefix('{').and_then(|piece| piece.split_once('}')).unwrap_or(bare) {
            ("", rest) => expanded.extend(["$", rest]),
            // A value that feeds on itself cannot grow without end.
            (name, rest) => expanded.extend([
                variables.get(name).filter(|value| value.len() < 4096).map_or("", String::as_str),
                rest,
            ]),
        }
    }
    expanded
}

/// Each command in lower case, with its words. Inner brackets are words too.
fn commands(text: &str) -> Vec<(String, Vec<String>)> {
    let mut commands = Vec::new();
    let mut words = Vec::<String>::new();
    let mut word = String::new();
    let mut depth = 0_u32;
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        match c {
            // Inside a word, as in NAME="text", the quotes are part of it.
            '"' if word.ends_with('=') => {
                word.push('"');
                word.extend(characters.by_ref().take_while(|c| *c != '"'));
                word.push('"');
            }
            '"' => {
                word.extend(characters.by_ref().take_while(|c| *c != '"'));
                words.push(core::mem::take(&mut word));
            }
            '#' => drop(characters.by_ref().find(|c| *c == '\n')),
            c if c.is_whitespace() || c == '(' || c == ')' => {
                words.extend(Some(core::mem::take(&mut word)).filter(|word| !word.is_empty()));
                depth = if c == ')' { depth.saturating_sub(1) } else { depth + u32::from(c == '(') };
                if c == ')' && depth == 0 && !words.is_empty() {
                    commands.push((words.remove(0).to_ascii_lowercase(), core::mem::take(&mut words)));
                } else if c == ')' || (c == '(' && depth > 1) {
                    words.push(c.into());
                }
            }
            c => word.push(c),
        }
    }
    commands
}

/// A test that is not known counts as false.
fn holds(words: &[String], variables: &Variables) -> bool {
    let value = |word: &String| variables.get(word).unwrap_or(word).clone();
    let test = |words: &[String]| {
        let negations = words.iter().take_while(|word| *word == "NOT").count();
        let is_true = match &words[negations..] {
            [word] => !["", "0", "OFF", "NO", "FALSE"]
                .contains(&&*variables.get(word).cloned().unwrap_or_default().to_ascii_uppercase()),
            [test, name] if test == "DEFINED" => variables.contains_key(name),
            [left, test, right] if ["EQUAL", "STREQUAL"].contains(&&**test) => value(left) == value(right),
            _ => false,
        };
        is_true != (negations % 2 == 1)
    };
    words.split(|word| word == "OR").any(|words| words.split(|word| word == "AND").all(test))
}

/// `variables` has those that the command line gives, and gains the others.
pub fn read(text: &str, variables: &mut Variables) -> Build {
    let mut build = Build::default();
    let mut libraries = Vec::new();
    // For each open `if`: whether the present branch is taken, and whether any has been.
    let mut branches: Vec<(bool, bool)> = Vec::new();
    for (command, words) in commands(text) {
        let words: Vec<String> = words.iter().map(|word| expand(word, variables)).collect();
        match (command.as_str(), &words[..]) {
            ("if" | "elseif" | "else", _) => {
                let was_taken = command != "if" && branches.pop().is_some_and(|(_, was_taken)| was_taken);
                let is_taken = !was_taken && (command == "else" || holds(&words, variables));
                branches.push((is_taken, was_taken || is_taken));
            }
            ("endif", _) => drop(branches.pop()),
            _ if branches.iter().any(|(is_taken, _)| !is_taken) => {}
            ("set", [name, value, cache, ..]) if cache == "CACHE" => {
                _ = variables.entry(name.clone()).or_insert(value.clone())
            }
            ("set", [name, values @ ..]) => drop(variables.insert(name.clone(), values.join(";"))),
            ("option", [name, _, value]) => _ = variables.entry(name.clone()).or_insert(value.clone()),
            // The one pattern that is known: the first number, as of an architecture.
            ("string", [regex, mode, pattern, name, text])
                if [regex, mode] == ["REGEX", "MATCH"] && pattern.trim_matches(['(', ')']) == "[0-9]+" =>
            {
                let number = text.split(|c: char| !c.is_ascii_digit()).find(|part| !part.is_empty());
                variables.insert(name.clone(), number.unwrap_or_default().into());
            }
            ("add_executable", [_, sources @ ..]) if build.sources.is_empty() => {
                build.sources = sources.iter().flat_map(|list| list.split(';')).map(String::from).collect();
            }
            ("target_compile_definitions" | "ascendc_compile_definitions", [_, options @ ..]) => {
                build.add(options, Words::Macros)
            }
            ("add_library", [_, sources @ ..]) => {
                libraries.extend(sources.iter().filter(|word| word.contains('.')).cloned())
            }
            ("add_compile_definitions", options) => build.add(options, Words::Macros),
            ("add_definitions" | "add_compile_options" | "target_compile_options", options) => {
                build.add(options, Words::Options)
            }
            _ => {}
        }
    }
    libraries.retain(|_| !build.sources.is_empty());
    build.sources.append(&mut libraries);
    build.architecture = build.architecture.or(variables.get(ARCHITECTURE).cloned());
    build
}

/// What a command's words are, unless they begin with `-D`.
#[derive(Clone, Copy, PartialEq)]
enum Words {
    Macros,
    Options,
}

impl Build {
    fn add(&mut self, options: &[String], words: Words) {
        for option in options.iter().flat_map(|list| list.split(';')) {
            let option = option.trim_start_matches("$<$<COMPILE_LANGUAGE:ASC>:").trim_end_matches('>');
            let is_bare = words == Words::Macros
                && !["PRIVATE", "PUBLIC", "INTERFACE", ""].contains(&option)
                && !option.starts_with('$');
            if let Some(architecture) = option.strip_prefix("--npu-arch=").filter(|it| !it.is_empty()) {
                self.architecture = Some(architecture.into());
            } else if let Some(define) = option.strip_prefix("-D").or(is_bare.then_some(option)) {
                let (name, value) = define.split_once('=').unwrap_or((define, "1"));
                self.defines.push((name.into(), value.into()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_line_beats_the_cache_and_picks_the_branch() {
        let text = r#"
            set(ARCH "dav-2201" CACHE STRING "one of (2201, 3510)")  # set(ARCH x)
            if(NOT DEFINED CASE OR CASE EQUAL 9)
              set(ID 0)
            elseif(ARCH STREQUAL "dav-3510")
              set(ID 3510)
            else()
              set(ID 2201)
            endif()
            add_library(kernels STATIC b.asc)
            ADD_EXECUTABLE(demo a.asc)
            target_compile_definitions(demo PRIVATE CASE=${CASE} FAST)
            target_compile_options(demo PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${ARCH}> -O2 -DID=${ID})"#;
        let build =
            read(text, &mut [("ARCH", "dav-3510"), ("CASE", "2")].map(|(a, b)| (a.into(), b.into())).into());
        assert_eq!(build.sources, ["a.asc", "b.asc"]);
        assert_eq!(build.architecture.as_deref(), Some("dav-3510"));
        assert_eq!(
            build.defines,
            [("CASE", "2"), ("FAST", "1"), ("ID", "3510")].map(|(a, b)| (a.into(), b.into()))
        );
    }
}
