//! Lambda expressions ([expr.prim.lambda]). One becomes the declaration of its call operator.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic::Result;

use super::{NameKind, Parser, named};
use crate::Symbol;
use crate::sym;
use crate::tree::{
    Capture, CaptureMode, Declarator, Deferred, Definition, Initializer, Lambda, LayoutAttributes, Prototype,
    Qualifiers, Span, Specifiers, TemplateParameter, TemplateParameterKind, TypeExpr, Word,
};

impl Parser<'_> {
    pub(super) fn lambda(&mut self) -> Result<Rc<Lambda>> {
        let open = self.bump();
        let mut default_capture = None;
        let captures = self.separated(sym::RBRACKET, |this| {
            if !matches!(this.ahead(0), sym::AMP | sym::ASSIGN)
                || !matches!(this.ahead(1), sym::COMMA | sym::RBRACKET)
            {
                return this.capture().map(Some);
            }
            default_capture =
                Some(if this.bump().symbol == sym::AMP { CaptureMode::Reference } else { CaptureMode::Copy });
            Ok(None)
        })?;
        let start = self.next;
        let mut prototype = if self.is(sym::LPAREN) { self.parameter_list()? } else { Prototype::default() };
        prototype.qualifiers = Qualifiers::CONST;
        while matches!(self.ahead(0), sym::MUTABLE | sym::CONSTEXPR | sym::DEVICE | sym::HOST) {
            if self.bump().symbol == sym::MUTABLE {
                prototype.qualifiers = Qualifiers::NONE;
            }
        }
        self.end_of_prototype(&mut prototype)?;
        let header = invent_template_parameters(&mut prototype);
        let span = self.since(open.index);

        let outer = core::mem::replace(&mut self.is_in_block, true);
        let tree = self.body();
        self.is_in_block = outer;
        let body = Deferred { span: self.since(span.end), tree: Rc::new(tree?).into() };
        let returns = prototype.trailing_return.clone().unwrap_or_else(|| Rc::new(TypeExpr::Auto));
        let call_operator = Declarator {
            specifiers: Rc::new(Specifiers { is_constexpr: true, is_inline: true, ..Specifiers::default() }),
            name: named(Word { symbol: sym::CALL, ..open }),
            ty: Rc::new(TypeExpr::Function { returns, prototype: Rc::new(prototype) }),
            initializer: Initializer::None,
            bindings: Vec::new(),
            bit_width: None,
            layout: LayoutAttributes::default(),
            is_override: false,
            is_final: false,
            definition: Definition::Body(body),
            span,
        };
        Ok(Rc::new(Lambda {
            default_capture,
            captures: captures.into_iter().flatten().collect(),
            mentions: self.free_names(self.since(start)),
            header: header.into(),
            call_operator: Rc::new(call_operator),
        }))
    }

    fn capture(&mut self) -> Result<Capture> {
        if self.is(sym::STAR) && self.ahead(1) == sym::THIS {
            self.bump();
            return Ok(Capture { name: self.bump(), mode: CaptureMode::Object, initializer: None });
        }
        let mode = if self.eat(sym::AMP) { CaptureMode::Reference } else { CaptureMode::Copy };
        let name = if self.is(sym::THIS) { self.bump() } else { self.identifier()? };
        self.eat(sym::ELLIPSIS);
        let initializer = if self.eat(sym::ASSIGN) { Some(self.initializer_clause()?) } else { None };
        if initializer.is_some() {
            self.declare(name, NameKind::Value);
        }
        Ok(Capture { name, mode, initializer })
    }

    /// The first mention of `this` and of each name in `span`, unless that is its declaration.
    fn free_names(&self, span: Span) -> Vec<Word> {
        let this = (span.start..span.end).map(|index| self.word(index)).find(|word| word.symbol == sym::THIS);
        let mut seen = hashbrown::HashSet::new();
        let declaring: Vec<u32> =
            self.declaring_tokens.iter().rev().copied().take_while(|index| *index >= span.start).collect();
        self.unqualified_names(span)
            .filter(|word| seen.insert(word.symbol) && !declaring.contains(&word.index))
            .chain(this)
            .collect()
    }
}

/// Replaces each `auto` among the parameters with a template parameter of its own.
fn invent_template_parameters(prototype: &mut Prototype) -> Vec<TemplateParameter> {
    let mut header = Vec::new();
    for parameter in &mut prototype.parameters {
        // The token after a parameter's name names nothing else.
        let name = Word { symbol: Symbol::invented(parameter.name.index + 1), ..parameter.name };
        let Some(ty) = with_auto_replaced(&parameter.ty, name) else { continue };
        parameter.ty = ty;
        parameter.pack = parameter.pack.as_ref().map(|_| Rc::from([name]));
        header.push(TemplateParameter {
            name,
            kind: TemplateParameterKind::Type,
            is_pack: parameter.pack.is_some(),
            default: None,
        });
    }
    header
}

fn with_auto_replaced(ty: &TypeExpr, name: Word) -> Option<Rc<TypeExpr>> {
    Some(Rc::new(match ty {
        TypeExpr::Auto => TypeExpr::Named(named(name)),
        TypeExpr::Qualified(inner, qualifiers) => {
            TypeExpr::Qualified(with_auto_replaced(inner, name)?, *qualifiers)
        }
        TypeExpr::Pointer(inner) => TypeExpr::Pointer(with_auto_replaced(inner, name)?),
        TypeExpr::Reference(inner, kind) => TypeExpr::Reference(with_auto_replaced(inner, name)?, *kind),
        _ => return None,
    }))
}
