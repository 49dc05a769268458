//! The places other than calls where a function is chosen: constructors, conversions and addresses
//! ([over.match.ctor], [over.match.copy], [over.match.conv], [over.match.list], [over.over]).

use alloc::vec::Vec;

use cxx_base::Position;
use cxx_syntax::sym;
use cxx_syntax::tree::Word;
use cxx_vm::FunctionId;

use super::{Candidates, Choice, Explicit, Overloads, Request, Viable};
use crate::check::Checker;
use crate::check::convert::{BraceList, Conversion, Operand, Rank, Route, UserDefined};
use crate::check::entity::Entity;
use crate::check::failure::Result;
use crate::check::lookup::{Binding, Sight, Want};
use crate::check::template::{Deduction, Fit};
use crate::typed::{Category, Expr, Node};
use crate::types::{Argument, ClassId, Shape, TemplateId, Type};

/// What a constructor takes of a list in braces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListPassing {
    Whole,
    Items,
}

pub fn constructor_word(at: Position) -> Word {
    Word { symbol: sym::CONSTRUCTOR, index: 0, at }
}

impl Checker {
    pub(in crate::check) fn constructors(&mut self, class: ClassId) -> Result<Vec<Binding>> {
        self.ensure_special_members(class)?;
        let mut bindings = self.own(self[class].scope, sym::CONSTRUCTOR, Sight::Unit(0), Want::Any);
        // The default, copy and move constructors of a base are not inherited.
        bindings.retain(|binding| match binding.entity {
            Entity::Function(function) => self[function]
                .owner
                .filter(|it| *it != class)
                .is_none_or(|base| self.special_kind(function, base).is_none()),
            _ => true,
        });
        Ok(bindings)
    }

    /// The constructor for a list in braces. One that takes an `initializer_list` comes first.
    pub(in crate::check) fn list_constructor(
        &mut self,
        class: ClassId,
        list: &BraceList,
    ) -> Result<(Choice, ListPassing)> {
        let constructors = self.constructors(class)?;
        let word = constructor_word(list.at);
        let by_items = |this: &mut Self| {
            // `{{…}}` must not become a copy of the class, made by a conversion.
            let is_nested = matches!(list.items[..], [Operand::Braces(_)]);
            let mut candidates = Candidates::default();
            for binding in &constructors {
                let is_copy = is_nested
                    && matches!(binding.entity, Entity::Function(it) if this[it].special.is_some() || this.special_kind(it, class).is_some());
                let user = if is_copy { UserDefined::Forbidden } else { UserDefined::Allowed };
                this.add_candidates(
                    core::slice::from_ref(binding),
                    &Request { user, ..Request::new(word, &list.items) },
                    &mut candidates,
                )?;
            }
            this.best(candidates)
        };
        if list.items.is_empty()
            && let choice @ Choice::Best(_) = by_items(self)?
        {
            return Ok((choice, ListPassing::Items));
        }
        let mut of_lists = Vec::new();
        for binding in &constructors {
            if self.takes_initializer_list(&binding.entity)? {
                of_lists.push(binding.clone());
            }
        }
        if !of_lists.is_empty() {
            let whole = [Operand::Braces(list.clone())];
            if let choice @ (Choice::Best(_) | Choice::Ambiguous(_)) =
                self.resolve_overloads(&of_lists, &Request::new(word, &whole))?
            {
                return Ok((choice, ListPassing::Whole));
            }
        }
        Ok((by_items(self)?, ListPassing::Items))
    }

    /// [dcl.init.list]/2.
    pub(in crate::check) fn takes_initializer_list(&mut self, constructor: &Entity) -> Result<bool> {
        let ty = match *constructor {
            Entity::Function(function) if self[function].declarations.is_empty() => return Ok(false),
            Entity::Function(function) => self.signature(function)?.ty.clone(),
            Entity::Template(template) => self.function_pattern(template)?,
            _ => return Ok(false),
        };
        let Some(first) = ty.parameters.first().map(|first| self.types.without_reference(*first)) else {
            return Ok(false);
        };
        Ok(match self.types.shape(first) {
            Shape::Specialization(Argument::Template(template), _) => self.is_initializer_list(*template),
            _ => self.listed_type(first).is_some(),
        })
    }

    /// The conversion functions of a class and its bases.
    pub(in crate::check) fn conversion_functions(
        &mut self,
        class: ClassId,
        at: Position,
    ) -> Result<Vec<Binding>> {
        let mut bindings = Vec::new();
        let mut classes = Vec::from([class]);
        self.complete(class, at)?;
        while let Some(class) = classes.pop() {
            self.nested(|_| Ok(()))?;
            bindings.extend(self.own(self[class].scope, sym::CONVERSION, Sight::Unit(0), Want::Any));
            classes.extend(self[class].bases.iter().map(|base| base.class));
        }
        Ok(bindings)
    }

    pub(in crate::check) fn user_conversion(
        &mut self,
        value: &Expr,
        target: Type,
    ) -> Result<Option<Conversion>> {
        let choice = self.choose_conversion(value, target, Explicit::Forbidden)?;
        let second = if let Choice::Best(best) = &choice { best.second } else { Conversion::of(Rank::Exact) };
        Ok(choice.found().map(|function| Conversion { route: Route::UserDefined(function), ..second }))
    }

    /// Among the converting constructors of `target` and the conversion functions of `value`.
    pub(in crate::check) fn choose_conversion(
        &mut self,
        value: &Expr,
        target: Type,
        explicit: Explicit,
    ) -> Result<Choice> {
        let mut candidates = Candidates::default();
        let word = constructor_word(value.at);
        if let Some(class) = self.types.class(target)
            && self.complete(class, value.at)?
        {
            let constructors = self.constructors(class)?;
            // Only its type and category count, and whether it is a literal.
            let node = if matches!(value.node, Node::LiteralZero | Node::Static(..)) {
                value.node.clone()
            } else {
                Node::Indeterminate
            };
            let operands = [Operand::Expr(Expr { node, ..*value })];
            let request = Request {
                explicit: Explicit::Forbidden,
                user: UserDefined::Forbidden,
                ..Request::new(word, &operands)
            };
            self.add_candidates(&constructors, &request, &mut candidates)?;
        }
        if let Some(class) = self.types.class(value.ty) {
            for binding in self.conversion_functions(class, value.at)? {
                let request =
                    Request { class: Some(class), object: Some(value), explicit, ..Request::new(word, &[]) };
                candidates.viable.extend(self.converting(&binding, target, &request)?);
            }
            candidates.viable.extend(self.closure_conversion(class, target)?);
        }
        self.best(candidates)
    }

    fn converting(&mut self, binding: &Binding, target: Type, request: &Request) -> Result<Option<Viable>> {
        let function = match &binding.entity {
            Entity::Function(function) => Some(*function),
            Entity::Template(template) => self.conversion_instance(*template, target, request.word)?,
            Entity::Poison(failure) => return Err(failure.clone()),
            _ => None,
        };
        let Some(function) = function else { return Ok(None) };
        let Ok(viable) = self.viable(function, request)? else { return Ok(None) };
        let returns = self.result_type(function, request.word.at)?;
        let result = self.declared_value(returns, request.word.at);
        let is_direct = !self.types.is_reference(target)
            || (result.category == Category::Lvalue
                && self.relation(result.ty, self.types.without_reference(target))?.is_some());
        let second = self.value_conversion(&result, target, UserDefined::Forbidden)?;
        // An explicit one must give the very type.
        let fits =
            |second: &Conversion| is_direct && (!self[function].is_explicit || second.rank == Rank::Exact);
        Ok(second.filter(fits).map(|second| Viable { second, access: binding.access, ..viable }))
    }

    /// [temp.deduct.conv].
    fn conversion_instance(
        &mut self,
        template: TemplateId,
        target: Type,
        word: Word,
    ) -> Result<Option<FunctionId>> {
        let forms = self[template].forms.clone();
        let pattern = self.function_pattern(template)?.returns;
        let mut deduction = Deduction::of(&forms[0]);
        if !self.unify(
            &mut deduction,
            self.types.without_reference(pattern),
            self.types.without_reference(target).plain(),
            Fit::Qualified,
        )? {
            return Ok(None);
        }
        let instance = self.attempt(|this| match this.finish_deduction(&forms, deduction, word)? {
            Ok(arguments) => this.function_instance(template, arguments).map(Some),
            Err(_) => Ok(None),
        })?;
        Ok(instance.flatten())
    }

    /// Stands for what a function that returns `ty` gives, or `declval<ty>()`.
    pub(in crate::check) fn declared_value(&self, ty: Type, at: Position) -> Expr {
        let (ty, category) = self.category_of(ty);
        Expr { node: Node::Indeterminate, ty, category, at }
    }

    /// The one function that a name can mean whatever it is converted to.
    pub(in crate::check) fn only_function(&mut self, overloads: &Overloads) -> Result<Option<FunctionId>> {
        let [binding] = &overloads.found.bindings[..] else { return Ok(None) };
        match (&binding.entity, &overloads.given) {
            (Entity::Function(function), None) => Ok(Some(*function)),
            (Entity::Template(template), Some(given)) => {
                self.attempt(|this| this.explicit_instance(*template, given, overloads.word))
            }
            _ => Ok(None),
        }
    }

    /// The instance that written arguments and defaults alone make.
    pub(in crate::check) fn explicit_instance(
        &mut self,
        template: TemplateId,
        given: &[crate::check::template::Given],
        word: Word,
    ) -> Result<FunctionId> {
        let forms = self[template].forms.clone();
        let deduction = self.explicit_deduction(&forms[0], given, word)?;
        match deduction.map(|deduction| self.finish_deduction(&forms, deduction, word)).transpose()? {
            Some(Ok(arguments)) => self.function_instance(template, arguments),
            _ => Err(self.wrong_argument_count(template, given.len(), word)),
        }
    }

    /// The function that a name means where a `target` is wanted.
    pub(in crate::check) fn function_for(
        &mut self,
        overloads: &Overloads,
        target: Type,
    ) -> Result<Option<FunctionId>> {
        if overloads.object.is_some() {
            return Ok(None);
        }
        let target = self.types.without_reference(target);
        let pointee = match *self.types.shape(target) {
            Shape::Pointer(inner) | Shape::MemberPointer { member: inner, .. } => inner,
            _ => target,
        };
        let Some(wanted) = self.types.function(pointee).cloned() else {
            return self.only_function(overloads);
        };
        let mut matching = Vec::new();
        for entity in overloads.found.entities() {
            match entity {
                Entity::Function(function) if overloads.given.is_none() => {
                    self.signature(function)?;
                    matching.extend(self.has_parameters(function, &wanted).then_some(function));
                }
                Entity::Template(template) => {
                    matching.extend(self.instance_of_type(
                        template,
                        overloads.given.as_deref().unwrap_or_default(),
                        &wanted,
                        overloads.word,
                    )?);
                }
                _ => {}
            }
        }
        self.most_specialized(&matching)?
            .map_or_else(|| self.only_function(overloads), |function| Ok(Some(function)))
    }
}
