//! Gives objects their first value.

use alloc::vec::Vec;

use super::conversions::Rank;
use super::expr::{Category, Code, Expr};
use super::functions::DeclarationId;
use super::{Compiler, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Position, Symbol, Token, TokenKind, sym};
use crate::vm::{FunctionId, Op, Scalar};

#[derive(Clone, Debug)]
pub enum Initializer {
    Default,
    /// `= value`, or a list in braces with or without the `=`.
    Copy(Expr),
    /// `(arguments)`.
    Direct(Vec<Expr>),
}

type Items = core::iter::Peekable<alloc::vec::IntoIter<(Option<Symbol>, Expr)>>;

impl Compiler {
    pub(super) fn initializer(&mut self) -> Result<Initializer> {
        Ok(match self.ahead(0) {
            sym::LPAREN => Initializer::Direct(self.arguments()?),
            _ if self.eat(sym::ASSIGN) || self.is(sym::LBRACE) => {
                Initializer::Copy(self.initializer_clause()?)
            }
            _ => Initializer::Default,
        })
    }

    /// An expression, or a list in braces.
    pub(super) fn initializer_clause(&mut self) -> Result<Expr> {
        let at = self.peek().at;
        if !self.eat(sym::LBRACE) {
            return self.assignment();
        }
        let item = |this: &mut Self| {
            let field = if this.eat(sym::DOT) { Some(this.expect_name()?.symbol) } else { None };
            if field.is_some() && !this.is(sym::LBRACE) {
                this.expect(sym::ASSIGN)?;
            }
            Ok((field, this.initializer_clause()?))
        };
        let items = self.nested(|this| this.separated(sym::RBRACE, item))?;
        Ok(Expr::new(Type::VOID, Category::List(items), Code::new(), at))
    }

    pub(super) fn constructors(&mut self, ty: Type, at: Position) -> Result<Vec<DeclarationId>> {
        let Some(class) = self.types.class_id(ty) else { return Ok(Vec::new()) };
        self.complete(class, at)?;
        Ok(self.members_of(self.own(self.types[class].scope, sym::CONSTRUCTOR)))
    }

    /// Room for an object that nothing will destroy.
    pub(super) fn temporary_slot(&mut self, ty: Type, at: Position) -> Result<Expr> {
        let slot = self.frame_slot(ty.plain(), at)?;
        if self.types.innermost_class(ty).is_some_and(|class| class.has_users_destructor)
            && !self.body().is_unevaluated
        {
            return Err(self.unsupported(at, "A temporary object with a destructor", "带析构函数的临时对象"));
        }
        Ok(slot.retyped(ty.plain(), Category::Temporary))
    }

    pub(super) fn temporary(&mut self, ty: Type, at: Position, initializer: Initializer) -> Result<Expr> {
        let slot = self.temporary_slot(ty, at)?;
        let code = self.initialize(&slot, initializer)?;
        Ok(slot.after(code))
    }

    /// The code that initialises `place`, which can be repeated.
    pub(super) fn initialize(&mut self, place: &Expr, initializer: Initializer) -> Result<Code> {
        let ty = place.ty.plain();
        let at = place.at;
        let place = &place.clone().retyped(ty, Category::Place);
        self.layout_of(ty, at)?;
        self.nested(|this| match (initializer, this.types.scalar(ty)) {
            (Initializer::Default, Some(_)) if this.types.referent(ty).is_some() => {
                Err(this.error(at, say!("A reference needs an initialiser.", "引用必须初始化。")))
            }
            (Initializer::Default, _) => this.construct_default(place),
            (Initializer::Copy(source), Some(scalar)) => {
                Ok(place.clone().assigned(scalar, this.convert(source, ty)?).discarded())
            }
            (Initializer::Copy(source), None) if source.items().is_some() => {
                this.initialize_from_list(place, source)
            }
            (Initializer::Copy(source), None) => this.initialize_from(place, source),
            (Initializer::Direct(arguments), _) if this.types.class(ty).is_some() => {
                this.construct(place, arguments)
            }
            (Initializer::Direct(mut arguments), Some(scalar)) if arguments.len() == 1 => {
                let source = arguments.remove(0);
                let is_cast = this.types.class(source.ty).is_some() && this.types.referent(ty).is_none();
                let value = if is_cast { this.cast(source, ty)? } else { this.convert(source, ty)? };
                Ok(place.clone().assigned(scalar, value).discarded())
            }
            (Initializer::Direct(arguments), _) => {
                this.initialize(place, Initializer::Copy(list(arguments, at)))
            }
        })
    }

    /// From one expression that is no list.
    fn initialize_from(&mut self, place: &Expr, source: Expr) -> Result<Code> {
        if let Some((element, len)) = self.types.elements(place.ty) {
            let text = self
                .types
                .elements(source.ty)
                .filter(|(from, count)| from.plain() == Type::of(Scalar::Char) && *count <= len);
            let Some((_, count)) = text.filter(|_| self.types.layout(element).0 == 1) else {
                return Err(self.cannot_convert(&source, place.ty));
            };
            return Ok(place
                .clone()
                .after(source.code)
                .then(Op::Copy(count as u32))
                .after(self.zero(place))
                .discarded());
        }
        if source.is_in_memory() && self.types.is_same_or_derived(source.ty, place.ty) {
            return self.copy_construct(place, source);
        }
        let function = self
            .implicit_function(&source, place.ty)?
            .ok_or_else(|| self.cannot_convert(&source, place.ty))?;
        if self.function(function).name.symbol == sym::CONSTRUCTOR {
            return Ok(self.call(function, Some(place.clone()), [source].into(), place.at)?.discarded());
        }
        let converted = self.call(function, Some(source), Vec::new(), place.at)?;
        self.copy_construct(place, converted)
    }

    pub(super) fn zero(&self, place: &Expr) -> Code {
        place.clone().then(Op::Zero(self.types.layout(place.ty).0 as u32)).discarded()
    }

    /// Calls a constructor, or does what the compiler's own would.
    fn construct(&mut self, place: &Expr, mut arguments: Vec<Expr>) -> Result<Code> {
        if matches!(&*arguments, [only] if only.is_in_memory() && self.types.is_same_or_derived(only.ty, place.ty))
        {
            return self.copy_construct(place, arguments.remove(0));
        }
        let constructors = self.constructors(place.ty, place.at)?;
        self.blame(place.at);
        let mismatch = match self.choose(&constructors, None, None, &arguments)? {
            Ok(constructor) => {
                return Ok(self.call(constructor, Some(place.clone()), arguments, place.at)?.discarded());
            }
            Err(mismatch) => mismatch,
        };
        if arguments.is_empty() {
            return Ok([self.zero(place), self.construct_default(place)?].concat());
        }
        if matches!(&*arguments, [only] if self.types.class(only.ty).is_some())
            && self.rank(&arguments[0], place.ty)?.is_some()
        {
            let converted = self.cast(arguments.remove(0), place.ty)?;
            return self.copy_construct(place, converted);
        }
        if constructors.is_empty()
            && self.types.class(place.ty).is_some_and(|class| class.at.is_users())
            && self.is_substituting()
        {
            return Err(self.cannot_convert(&arguments[0], place.ty));
        }
        if constructors.is_empty() {
            return self.initialize_from_list(place, list(arguments, place.at));
        }
        let name = self.types.class(place.ty).map_or(sym::EMPTY, |class| class.name);
        Err(self.no_match(Token::new(TokenKind::Word, name, place.at), &constructors, &arguments, mismatch))
    }

    /// The type of the elements, if `ty` is a `std::initializer_list`.
    pub(super) fn listed_type(&self, ty: Type) -> Option<Type> {
        let class = self
            .types
            .class(self.types.referent(ty).unwrap_or(ty))
            .filter(|class| &*self.text(class.name) == "initializer_list")?;
        class.origin.as_ref()?.1.first()?.as_type()
    }

    /// The constructor of `ty` that takes the list `source` whole, as an `initializer_list`.
    fn list_constructor(&mut self, source: &Expr, ty: Type) -> Result<Option<FunctionId>> {
        let Some(list) = self.symbols.find("initializer_list").filter(|_| !items_of(source).is_empty())
        else {
            return Ok(None);
        };
        let mut constructors = self.constructors(ty, source.at)?;
        constructors.retain(|it| {
            let open = self.declaration_of(*it).head.parameters;
            self.tokens[open..self.after(open)]
                .iter()
                .take_while(|it| it.symbol != sym::COMMA)
                .any(|it| it.symbol == list)
        });
        Ok(self.choose(&constructors, None, None, core::slice::from_ref(source))?.ok())
    }

    pub(super) fn rank_list(&mut self, source: &Expr, to: Type) -> Result<Option<Rank>> {
        let items = source.items().unwrap_or_default();
        let constructors = self.constructors(to, source.at)?;
        if let [(None, only)] = items
            && self.types.class(to).is_some()
            && self.types.is_same_or_derived(only.ty, to)
        {
            return self.rank(only, to);
        }
        let (wanted, mut worst): (Vec<Type>, _) =
            match (self.listed_type(to), self.types.elements(to), self.types.class(to)) {
                (Some(element), ..) => (alloc::vec![element; items.len()], Rank::Exact),
                (_, Some((element, len)), _) => {
                    (alloc::vec![element; items.len().min(len as usize)], Rank::Exact)
                }
                (_, _, Some(class)) if items.is_empty() && class.has_defaulted_constructor => {
                    return Ok(Some(Rank::ByFunction));
                }
                (_, _, Some(class)) if constructors.is_empty() => {
                    // An anonymous union takes what its first field does.
                    let first = |ty| {
                        self.types
                            .class(ty)
                            .filter(|inner| inner.is_union)
                            .and_then(|inner| inner.fields.first())
                            .map_or(ty, |field| field.ty)
                    };
                    (
                        class
                            .base
                            .into_iter()
                            .chain(class.fields.iter().map(|field| {
                                if field.name == sym::EMPTY { first(field.ty) } else { field.ty }
                            }))
                            .collect(),
                        Rank::ByFunction,
                    )
                }
                (_, _, Some(_)) => {
                    let is_constructed = self.list_constructor(source, to)?.is_some()
                        || self.choose(&constructors, None, None, &items_of(source))?.is_ok();
                    return Ok(is_constructed.then_some(Rank::ByFunction));
                }
                _ => ([to].into(), Rank::Exact),
            };
        // Without inner braces an array takes several items, which only initialising it will count.
        if wanted.iter().any(|ty| self.types.elements(*ty).is_some())
            || items.iter().any(|item| item.0.is_some())
        {
            return Ok(Some(Rank::ByFunction));
        }
        for (index, (_, item)) in items.iter().enumerate() {
            match wanted.get(index).map(|ty| self.rank(item, *ty)).transpose()?.flatten() {
                Some(rank) => worst = worst.max(rank),
                None if wanted.get(index).is_some_and(|ty| self.is_users_aggregate(*ty))
                    && item.items().is_none() =>
                {
                    if self.is_substituting() {
                        return Err(self.unsupported(
                            item.at,
                            "Choosing a template by a list that leaves out inner braces",
                            "根据省略了内层花括号的列表选择模板",
                        ));
                    }
                    return Ok(Some(Rank::ByFunction));
                }
                None => return Ok(None),
            }
        }
        Ok(Some(worst))
    }

    fn is_users_aggregate(&self, ty: Type) -> bool {
        self.types
            .class(ty)
            .is_some_and(|class| class.at.is_users() && self.own(class.scope, sym::CONSTRUCTOR).is_none())
    }

    fn initialize_from_list(&mut self, place: &Expr, source: Expr) -> Result<Code> {
        let count = source.items().map_or(0, <[_]>::len) as u64;
        if let Some(element) = self.listed_type(place.ty) {
            let array = self.types.array(element, count);

            let elements = self.temporary(array, source.at, Initializer::Copy(source))?;
            let first = place.clone().assigned(Scalar::U64, elements).discarded();
            return Ok(place
                .clone()
                .part(Type::SIZE, 8)
                .assigned(Scalar::U64, Expr::constant(Type::SIZE, count, place.at))
                .after(first)
                .discarded());
        }
        let is_copy = matches!(source.items(), Some([(None, only)]) if self.types.is_same_or_derived(only.ty, place.ty));
        if is_copy || !self.constructors(place.ty, place.at)?.is_empty() {
            return match self.list_constructor(&source, place.ty)?.filter(|_| !is_copy) {
                Some(constructor) => {
                    Ok(self.call(constructor, Some(place.clone()), [source].into(), place.at)?.discarded())
                }
                None => self.construct(place, items_of(&source)),
            };
        }
        let Category::List(items) = source.category else { return Ok(Code::new()) };
        let mut code = self.zero(place);
        let mut items = items.into_iter().peekable();
        self.fill_aggregate(place, &mut items, &mut code)?;
        match items.next() {
            None => Ok(code),
            Some((_, extra)) => {
                let ty = self.spell(place.ty);
                Err(self.error(
                    extra.at,
                    say!("`{ty}` has no place for this initialiser.", "`{ty}` 中没有与这个初值对应的成员。"),
                ))
            }
        }
    }

    /// Takes as many of `items` as an array or a plain struct has parts. Its bytes are zero already.
    fn fill_aggregate(&mut self, place: &Expr, items: &mut Items, code: &mut Code) -> Result<()> {
        if let Some((element, len)) = self.types.elements(place.ty) {
            let (size, is_plain) = (
                self.types.layout(element).0,
                !self.types.innermost_class(element).is_some_and(|class| class.needs_construction),
            );
            for index in 0..len {
                if items.peek().is_none() && is_plain {
                    break;
                }
                if let Some((_, item)) = items.peek().filter(|_| place.at.is_users()) {
                    self.check_narrowing(item, element)?;
                }
                self.fill_part(&place.clone().part(element, index * size), items, code)?;
            }
            return Ok(());
        }
        let Some(class) = self.types.class(place.ty).cloned() else { return Ok(()) };
        if let Some(base) = class.base {
            self.fill_part(&place.clone().part(base, 0), items, code)?;
        }
        for field in &class.fields {
            if items.peek().is_some_and(|(name, _)| name.is_none_or(|name| name == field.name)) {
                // The library's fields may be narrower than the real ones.
                if let Some((_, item)) = items.peek().filter(|_| class.at.is_users()) {
                    self.check_narrowing(item, field.ty)?;
                }
                self.fill_part(&place.clone().part(field.ty, field.offset), items, code)?;
                if class.is_union {
                    break;
                }
            } else {
                code.append(&mut self.construct_field(place, field)?);
            }
        }
        Ok(())
    }

    fn fill_part(&mut self, part: &Expr, items: &mut Items, code: &mut Code) -> Result<()> {
        let lacks_braces = match items.peek() {
            Some((_, item))
                if item.items().is_none()
                    && self.types.scalar(part.ty).is_none()
                    && self.types.elements(item.ty).is_none() =>
            {
                self.constructors(part.ty, part.at)?.is_empty() && self.rank(item, part.ty)?.is_none()
            }
            _ => false,
        };
        if lacks_braces {
            return self.nested(|this| this.fill_aggregate(part, items, code));
        }
        let initializer = items.next().map_or(Initializer::Default, |item| Initializer::Copy(item.1));
        code.append(&mut self.initialize(part, initializer)?);
        Ok(())
    }
}

fn list(items: Vec<Expr>, at: Position) -> Expr {
    Expr::new(
        Type::VOID,
        Category::List(items.into_iter().map(|item| (None, item)).collect()),
        Code::new(),
        at,
    )
}

fn items_of(list: &Expr) -> Vec<Expr> {
    list.items().unwrap_or_default().iter().map(|item| item.1.clone()).collect()
}
