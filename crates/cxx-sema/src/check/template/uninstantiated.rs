//! What is wrong with a template even if it is never instantiated ([temp.res]/8): its syntax, and names that are
//! declared nowhere. Without arguments much stays open, so only what is certain is told.

use alloc::vec::Vec;

use cxx_syntax::parse::{NameKind, Names, Parser};
use cxx_syntax::tree::{Declaration, Name, Span, Word};
use cxx_syntax::{Symbol, sym};
use hashbrown::HashSet;

use crate::check::Checker;
use crate::check::entity::ScopeId;
use crate::check::failure::{Failure, Result};

/// The meanings of names around a template. Its class is not known, and a member may hide any value.
struct Outer<'a>(&'a mut Checker);

impl Names for Outer<'_> {
    fn classify(&mut self, name: &Name) -> NameKind {
        // Looking into an instance would instantiate it.
        if name.qualifiers.iter().any(|part| part.arguments.is_some()) {
            return NameKind::Unresolved;
        }
        match self.0.classify(name) {
            NameKind::Value => NameKind::Unresolved,
            kind => kind,
        }
    }
}

impl Checker {
    /// Remembers a declaration of a namespace for [`Self::survey_templates`], if it has a template of the user's in it.
    pub(in crate::check) fn note_templates(&mut self, declaration: &Declaration, span: Span) {
        let has_template = match declaration {
            _ if self.scopes.is_librarys(span.start) => false,
            Declaration::Template { .. } => true,
            Declaration::Simple { tag: Some(_), .. } => {
                self.source.tokens(span).iter().any(|it| it.symbol == sym::TEMPLATE)
            }
            _ => false,
        };
        if has_template {
            self.program.templated.push((span, self.context.scope));
        }
    }

    pub(in crate::check) fn survey_templates(&mut self) -> Result<()> {
        let source = self.source.clone();
        let mut operands: Vec<(Word, ScopeId)> = Vec::new();
        let mut declared: HashSet<Symbol> = HashSet::new();
        for (span, scope) in core::mem::take(&mut self.program.templated) {
            self.apart(scope, |this| {
                let survey = Parser::new(&source, span, &mut Outer(this)).survey();
                declared.extend(survey.declared);
                // A macro that we lack may declare anything, and take anything.
                if this
                    .unqualified_words(span)
                    .into_iter()
                    .any(|word| !declared.contains(&word.symbol) && this.is_unknown_macro(word))
                {
                    return Ok(());
                }
                operands.extend(survey.operands.into_iter().map(|word| (word, scope)));
                survey.broken.iter().try_for_each(|broken| {
                    let failure = this.unreadable(broken);
                    this.report_if_invalid(&failure)
                })
            })?;
        }
        operands.retain(|(word, _)| !declared.contains(&word.symbol));
        if operands.is_empty() {
            return Ok(());
        }
        declared.extend(self.scopes.all_names());
        declared.extend(self.dialect.variables.iter().filter_map(|(name, _)| source.symbols.find(name)));
        let library = (0..).take_while(|index| self.scopes.is_librarys(*index));
        declared.extend(library.map(|index| source.token(index).symbol));
        for (word, scope) in operands {
            // Constants of the vendor's compiler that no list has start with a capital.
            if source.text(word.symbol).starts_with(char::is_lowercase) && declared.insert(word.symbol) {
                let failure = self.apart(scope, |this| Ok(this.undeclared(word, None)))?;
                self.report_if_invalid(&failure)?;
            }
        }
        Ok(())
    }

    fn report_if_invalid(&mut self, failure: &Failure) -> Result<()> {
        if matches!(failure, Failure::Invalid(_)) { self.report(failure) } else { Ok(()) }
    }
}
