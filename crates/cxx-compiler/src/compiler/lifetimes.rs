//! What the compiler writes by itself for a class: default construction, copying and destruction, part by part.

use alloc::vec::Vec;

use super::expr::{Category, Code, Expr};
use super::initializers::Initializer;
use super::scopes::ScopeKind;
use super::types::{Class, ClassId, Copying, Field, Special};
use super::{Compiler, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Symbol, Token, TokenKind, sym};
use crate::vm::{FunctionId, Op};

impl Compiler {
    fn needs(&self, ty: Type, need: fn(&Class) -> bool) -> bool {
        self.types.innermost_class(ty).is_some_and(need)
    }

    /// Joins the code for each element of an array, or for the base and each field of a class: its type and offset.
    fn for_parts(
        &mut self,
        ty: Type,
        is_backwards: bool,
        mut code_for: impl FnMut(&mut Self, Type, u64) -> Result<Code>,
    ) -> Result<Code> {
        let parts: Vec<(Type, u64)> = match self.types.class(ty) {
            Some(class) => class
                .base
                .iter()
                .map(|base| (*base, 0))
                .chain(class.fields.iter().map(|field| (field.ty, field.offset)))
                .collect(),
            None => Vec::new(),
        };
        let array =
            self.types.elements(ty).map(|(element, len)| (element, self.types.layout(element).0, len));
        let count = array.map_or(parts.len() as u64, |array| array.2);
        let mut code = Code::new();
        for step in 0..count {
            let index = if is_backwards { count - 1 - step } else { step };
            let (ty, offset) =
                array.map_or_else(|| parts[index as usize], |(element, size, _)| (element, index * size));
            self.work += 8;
            code.append(&mut self.nested(|this| code_for(this, ty, offset))?);
        }
        Ok(code)
    }

    pub(super) fn construct_default(&mut self, place: &Expr) -> Result<Code> {
        let is_unbound =
            |field: &Field| field.initializer.is_none() && self.types.referent(field.ty).is_some();
        if self.types.class(place.ty).is_some_and(|class| {
            self.own(class.scope, sym::CONSTRUCTOR).is_none() && class.fields.iter().any(is_unbound)
        }) {
            return Err(self.error(place.at, say!("A reference needs an initialiser.", "引用必须初始化。")));
        }
        if !self.needs(place.ty, |class| class.needs_construction) {
            return Ok(Code::new());
        }
        let Some(class) = self.types.class_id(place.ty) else {
            return self.for_parts(place.ty, false, |this, ty, offset| {
                this.construct_default(&place.clone().part(ty, offset))
            });
        };
        let constructors = self.constructors(place.ty, place.at)?;
        if constructors.is_empty() || self.types[class].has_defaulted_constructor {
            return self.construct_members(place, class, &mut Vec::new());
        }
        let name = Token::new(TokenKind::Word, self.types[class].name, place.at);
        let chosen = self
            .choose(&constructors, None, None, &[])?
            .map_err(|mismatch| self.no_match(name, &constructors, &[], mismatch))?;
        Ok(self.call(chosen, Some(place.clone()), Vec::new(), place.at)?.discarded())
    }

    /// `given` are a constructor's initialisers, each as its name and the token after that. Those that fit are removed.
    fn construct_members(
        &mut self,
        place: &Expr,
        class: ClassId,
        given: &mut Vec<(Token, usize)>,
    ) -> Result<Code> {
        let Class { base, is_union, ref fields, ref inner_fields, .. } = self.types[class].clone();
        let scope = self.context.scope;
        let mut code = Code::new();
        if let Some(base) = base {
            let found = given.iter().position(|(name, _)| {
                fields.iter().chain(inner_fields).all(|field| field.name != name.symbol)
            });
            let initializer = found
                .map(|index| self.elsewhere(given.remove(index).1, scope, Self::initializer))
                .transpose()?;
            code =
                self.initialize(&place.clone().part(base, 0), initializer.unwrap_or(Initializer::Default))?;
        }
        let is_chosen = is_union && !given.is_empty();
        for field in fields {
            let range = field.offset..field.offset + self.types.layout(field.ty).0;
            let inner =
                inner_fields.iter().filter(|inner| field.name == sym::EMPTY && range.contains(&inner.offset));
            let is_given = |it: &Field| given.iter().any(|(name, _)| name.symbol == it.name);
            // Of a union only one member is constructed.
            let is_idle = is_union && (is_chosen || field.initializer.is_none());
            if !is_given(field) && !is_idle {
                code.append(&mut self.construct_field(place, field)?);
            }
            for field in [field].into_iter().chain(inner) {
                let Some(index) = given.iter().position(|(name, _)| name.symbol == field.name) else {
                    continue;
                };
                self.declaring = field.name;
                let initializer = self.elsewhere(given.remove(index).1, scope, Self::initializer)?;
                code.append(&mut self.initialize(&place.clone().part(field.ty, field.offset), initializer)?);
            }
        }
        Ok(code)
    }

    /// A field of `object` that no initialiser names.
    pub(super) fn construct_field(&mut self, object: &Expr, field: &Field) -> Result<Code> {
        let part = object.clone().part(field.ty, field.offset);
        self.declaring = field.name;
        let (Some(start), Some(class)) = (field.initializer, self.types.class(object.ty)) else {
            return self.nested(|this| this.construct_default(&part));
        };
        let scope = self.new_scope(class.scope, ScopeKind::Block);
        let pointer = object.clone().retyped(self.types.pointer(object.ty.plain()), Category::Value);
        self.bind_alias(scope, sym::THIS, pointer);
        let initializer = self.elsewhere(start, scope, Self::initializer)?;
        self.initialize(&part, initializer)
    }

    /// Reads a constructor's `: a(1), b{2}`, and constructs the object's parts.
    pub(super) fn member_initializers(&mut self, class: ClassId, constructor: Token) -> Result<()> {
        let mut given = Vec::new();
        while self.eat(if given.is_empty() { sym::COLON } else { sym::COMMA }) {
            let name = self.expect_name()?;
            while !matches!(self.ahead(0), sym::LPAREN | sym::LBRACE) && !self.is_boundary(self.context.next)
            {
                self.skip();
            }
            given.push((name, self.context.next));
            self.skip();
        }
        let object = self.own_object(constructor)?;
        let code = match *given {
            [(name, start)] if name.symbol == self.types[class].name => {
                given.clear();
                let initializer = self.elsewhere(start, self.context.scope, Self::initializer)?;
                self.initialize(&object, initializer)?
            }
            _ => self.construct_members(&object, class, &mut given)?,
        };
        if let Some((name, _)) = given.first() {
            let text = self.text(name.symbol);
            return Err(self.error(
                name.at,
                say!(
                    "`{text}` is not a member that can be initialised here.",
                    "`{text}` 不是可以在此初始化的成员。"
                ),
            ));
        }
        self.append(code);
        Ok(())
    }

    fn copy_bytes(&self, place: &Expr, source: Expr, size: u64) -> Expr {
        place.clone().after(source.code).then(Op::Copy(size as u32))
    }

    /// How `source` is copied or moved into a `ty` by the functions that `kind` picks ([class.copy.ctor]/6 and 8).
    /// A source that will not be moved from becomes a const lvalue, unless a function of the class takes it.
    fn copying(&self, ty: Type, kind: fn(&Class) -> Copying, source: &mut Expr) -> Result<Special> {
        let Some(class) = self.types.class(ty) else { return Ok(Special::Undeclared) };
        let Copying { from_lvalue, from_rvalue } = kind(class);
        let both = [class.copy_constructors, class.copy_assignments];
        let moves_by_itself = !class.declares_destructor && both == [Copying::default(); 2];
        let is_moved = !source.is_place()
            && !source.ty.is_const()
            && (moves_by_itself || from_rvalue != Special::Undeclared);
        let special = match if is_moved { from_rvalue } else { from_lvalue } {
            Special::Undeclared
                if !is_moved
                    && both.iter().any(|it| {
                        it.from_rvalue != Special::Undeclared && it.from_lvalue != it.from_rvalue
                    })
                    && class.at.is_users() =>
            {
                Special::Deleted
            }
            special => special,
        };
        if special == Special::Deleted {
            let name = self.spell(ty.plain());
            return Err(self.error(
                source.at,
                say!(
                    "`{name}` cannot be copied: that function of it is deleted.",
                    "`{name}` 不能被复制：相应的函数已被删除。"
                ),
            ));
        }
        if special != Special::Provided && !is_moved {
            source.category = Category::Place;
            source.ty = source.ty.with_const(true);
        }
        Ok(special)
    }

    /// A function of the user's other than the copying one that takes `source` better: a template that binds it
    /// without adding `const`, or one for the derived class.
    fn better_than_copying(
        &mut self,
        ty: Type,
        name: Symbol,
        object: Option<&Expr>,
        source: &Expr,
    ) -> Result<Option<FunctionId>> {
        let Some(class) = self.types.class(ty).filter(|class| class.at.is_users()) else { return Ok(None) };
        let functions = self.members_of(self.own(class.scope, name));
        let is_converting = core::mem::replace(&mut self.context.is_converting, true);
        let chosen = self.choose(&functions, None, object, core::slice::from_ref(source));
        self.context.is_converting = is_converting;
        Ok(chosen?.ok().filter(|function| {
            let Some(parameter) = self.function(*function).signature.parameters.first() else { return false };
            let taken = self.types.referent(parameter.ty);
            match source.ty.plain() == ty.plain() {
                true => source.is_place() && !source.ty.is_const() && taken == Some(source.ty),
                false => taken.unwrap_or(parameter.ty).plain() == source.ty.plain(),
            }
        }))
    }

    /// The parts of `source`, which keep its `const` and its category.
    fn part_of(&self, source: &Expr, ty: Type, offset: u64) -> Expr {
        let part = source.clone().part(ty.with_const(source.ty.is_const()), offset);
        if part.is_place() { part } else { Expr { category: Category::Expiring, ..part } }
    }

    /// C++ builds a temporary in the place that it initialises. Moving its bytes there does the same, because nothing
    /// destroys it.
    pub(super) fn copy_construct(&mut self, place: &Expr, mut source: Expr) -> Result<Code> {
        let is_elided =
            matches!(source.category, Category::Temporary) && source.ty.plain() == place.ty.plain();
        if is_elided && self.needs(place.ty, |class| class.may_point_to_itself) && !self.body().is_unevaluated
        {
            return Err(self.unsupported(
                source.at,
                "Initialising an object that points into itself from a temporary",
                "用临时对象初始化含有指向自身的指针的对象",
            ));
        }
        if is_elided || !self.needs(place.ty, |class| class.needs_copying) {
            return Ok(self.copy_bytes(place, source, self.types.layout(place.ty).0).discarded());
        }
        let mut function = self.better_than_copying(place.ty, sym::CONSTRUCTOR, None, &source)?;
        if function.is_none()
            && self.copying(place.ty, |class| class.copy_constructors, &mut source)? == Special::Provided
        {
            let constructors = self.constructors(place.ty, place.at)?;
            let chosen = self.choose(&constructors, None, None, core::slice::from_ref(&source))?;
            function = Some(chosen.map_err(|_| self.cannot_convert(&source, place.ty))?);
        }
        if let Some(function) = function {
            return Ok(self.call(function, Some(place.clone()), [source].into(), place.at)?.discarded());
        }
        let (first, source) = self.remembered(source)?;
        let parts = self.for_parts(place.ty, false, |this, ty, offset| {
            this.copy_construct(&place.clone().part(ty.plain(), offset), this.part_of(&source, ty, offset))
        })?;
        Ok([first, parts].concat())
    }

    /// `place = source`, for two objects of one type. It leaves the place.
    pub(super) fn copy_assign(&mut self, place: Expr, mut source: Expr) -> Result<Expr> {
        // [class.copy.assign]/7
        let is_fixed = |field: &Field| field.ty.is_const() || self.types.referent(field.ty).is_some();
        let is_deleted = |class: &Class| {
            class.at.is_users()
                && class.copy_assignments == Copying::default()
                && class.fields.iter().any(is_fixed)
        };
        if place.at.is_users() && self.types.class(place.ty).is_some_and(is_deleted) {
            let name = self.spell(place.ty);
            return Err(self.error(
                place.at,
                say!(
                    "`{name}` cannot be assigned to: it has a const or reference member.",
                    "不能给 `{name}` 赋值：它含有 const 成员或引用成员。"
                ),
            ));
        }
        if !self.needs(place.ty, |class| class.needs_copying) {
            // The padding at the end is left out, since a derived class may have put a field into it.
            let size =
                self.types.class(place.ty).map_or(self.types.layout(place.ty).0, |class| class.data_size);
            return Ok(self.copy_bytes(&place, source, size));
        }
        let at = place.at;
        if let Some(function) = self.better_than_copying(place.ty, sym::ASSIGN, Some(&place), &source)? {
            return self.call(function, Some(place), [source].into(), at);
        }
        if self.copying(place.ty, |class| class.copy_assignments, &mut source)? == Special::Provided {
            return self.method(place, sym::ASSIGN, [source].into(), at);
        }
        let (first, source) = self.remembered(source)?;
        let (second, place) = self.remembered(place)?;
        let parts = self.for_parts(place.ty, false, |this, ty, offset| {
            Ok(this
                .copy_assign(place.clone().part(ty, offset), this.part_of(&source, ty, offset))?
                .discarded())
        })?;
        Ok(place.after([first, second, parts].concat()))
    }

    pub(super) fn destroy(&mut self, place: &Expr) -> Result<Code> {
        if !self.needs(place.ty, |class| class.needs_destruction) {
            return Ok(Code::new());
        }
        let mut code = Code::new();
        let own = self.types.class(place.ty).and_then(|class| self.own(class.scope, sym::DESTRUCTOR));
        if let Some(destructor) = self.members_of(own).first() {
            let destructor = self.instance(*destructor, &[])?;
            code = self.call(destructor, Some(place.clone()), Vec::new(), place.at)?.discarded();
        }
        if self.types.class(place.ty).is_some_and(|class| class.is_union) {
            return Ok(code);
        }
        code.append(
            &mut self.for_parts(place.ty, true, |this, ty, offset| {
                this.destroy(&place.clone().part(ty, offset))
            })?,
        );
        Ok(code)
    }
}
