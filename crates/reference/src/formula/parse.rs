//! Reads a formula, in the spelling of C or of NumPy.

use alloc::{string::String, vec, vec::Vec};

use super::build::Builder;
use super::functions::{self, Call, Dialect};
use super::index::Subscript;
use super::{Binary, Error, MAX_CHARACTERS, MAX_DEPTH, Names, Operation, Origin, Stream};

const MODULES: [&str; 6] = ["np.", "numpy.", "torch.", "F.", "math.", "std::"];
/// The longest first.
const SIGNS: [&str; 11] = ["...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"];

pub(super) fn parse(text: &str, names: Names, builder: &mut Builder) -> Result<Stream, Error> {
    if text.len() > MAX_CHARACTERS {
        return Err(Error::TooLong);
    }
    let mut parser = Parser { rest: text.trim_start(), names, builder, depth: 0 };
    let result = parser.expression()?;
    parser.expect("")?;
    Ok(result)
}

struct Parser<'a> {
    rest: &'a str,
    names: Names<'a>,
    builder: &'a mut Builder,
    depth: usize,
}

/// How tightly an operator binds, and what it does. `@` does no element-wise work.
fn operator(token: &str) -> Option<(u8, Option<Binary>)> {
    let other = |function: fn(f64, f64) -> f64| Some(Binary::Other(function));
    Some(match token {
        "||" | "or" => (1, other(|a, b| (a != 0.0 || b != 0.0).into())),
        "&&" | "and" => (2, other(|a, b| (a != 0.0 && b != 0.0).into())),
        "|" => (3, other(|a, b| (a as i64 | b as i64) as f64)),
        "&" => (4, other(|a, b| (a as i64 & b as i64) as f64)),
        "==" => (5, other(|a, b| (a == b).into())),
        "!=" => (5, other(|a, b| (a != b).into())),
        "<" => (5, other(|a, b| (a < b).into())),
        "<=" => (5, other(|a, b| (a <= b).into())),
        ">" => (5, other(|a, b| (a > b).into())),
        ">=" => (5, other(|a, b| (a >= b).into())),
        "<<" => (6, other(|a, b| a * libm::exp2(b))),
        ">>" => (6, other(|a, b| libm::floor(a / libm::exp2(b)))),
        "+" => (7, Some(Binary::Add)),
        "-" => (7, Some(Binary::Subtract)),
        "*" => (8, Some(Binary::Multiply)),
        "/" => (8, Some(Binary::Divide)),
        "//" => (8, other(|a, b| libm::floor(a / b))),
        "%" => (8, other(functions::modulo)),
        "@" => (8, None),
        _ => return None,
    })
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'a> Parser<'a> {
    /// The next token; empty at the end.
    fn peek(&self) -> &'a str {
        let rest = self.rest;
        let is_number = rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit());
        let goes_on = |(at, c): &(usize, char)| {
            is_word(*c)
                || (is_number && (*c == '.' || ("+-".contains(*c) && rest[..*at].ends_with(['e', 'E']))))
        };
        if let Some(sign) = SIGNS.iter().find(|sign| rest.starts_with(*sign)) {
            return sign;
        }
        match rest.char_indices().take_while(goes_on).count() {
            0 => &rest[..rest.chars().next().map_or(0, char::len_utf8)],
            length => &rest[..length],
        }
    }

    fn next(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    fn take(&mut self, token: &str) -> bool {
        self.peek() == token && self.next() == token
    }

    fn expect(&mut self, token: &str) -> Result<(), Error> {
        if self.take(token) { Ok(()) } else { Err(Error::Unexpected(self.peek().into())) }
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<Stream, Error>) -> Result<Stream, Error> {
        self.depth += 1;
        let result = if self.depth > MAX_DEPTH { Err(Error::TooLong) } else { read(self) };
        self.depth -= 1;
        result
    }

    fn expression(&mut self) -> Result<Stream, Error> {
        let condition = self.binary(1)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        Stream::join(vec![condition, then, self.nested(Self::expression)?], Operation::Select)
    }

    fn binary(&mut self, least: u8) -> Result<Stream, Error> {
        let mut left = self.unary()?;
        let mut last = 0;
        while let Some((level, operation)) = operator(self.peek()).filter(|(level, _)| *level >= least) {
            // C and Python disagree on `a < b < c`.
            if (level, last) == (5, 5) {
                return Err(Error::Unexpected(self.peek().into()));
            }
            self.next();
            let right = self.binary(level + 1)?;
            last = level;
            left = match operation {
                Some(operation) => left.combine(operation, right)?,
                None => self.builder.matmul(left, right)?,
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Stream, Error> {
        let not = |x| f64::from(x == 0.0);
        if self.take("-") {
            return Ok(self.nested(Self::unary)?.map(|x| -x));
        } else if self.take("+") {
            return self.nested(Self::unary);
        } else if self.take("!") {
            return Ok(self.nested(Self::unary)?.map(not));
        } else if self.take("not") {
            return Ok(self.nested(|parser| parser.binary(3))?.map(not));
        }
        let base = self.with_suffixes()?;
        if self.take("**") {
            base.combine(Binary::Other(libm::pow), self.nested(Self::unary)?)
        } else {
            Ok(base)
        }
    }

    /// `x[1:]`, `x.T`, and NumPy's methods: `x.sum(axis=1)`.
    fn with_suffixes(&mut self) -> Result<Stream, Error> {
        let mut base = self.operand()?;
        loop {
            base = if self.take("[") {
                let subscripts = self.subscripts()?;
                self.builder.subscript(base, &subscripts)?
            } else if !self.take(".") {
                return Ok(base);
            } else if self.take("T") {
                let order: Vec<usize> = (0..base.shape.len()).rev().collect();
                base.permute(&order)
            } else {
                let name = self.next();
                self.call(name, vec![base], Dialect::Arrays)?
            };
        }
    }

    /// As far as the closing bracket.
    fn subscripts(&mut self) -> Result<Vec<Subscript>, Error> {
        let mut subscripts = Vec::new();
        loop {
            if self.peek() == "..." && subscripts.contains(&Subscript::Rest) {
                return Err(Error::Unexpected("...".into()));
            }
            subscripts.push(self.subscript()?);
            if !self.take(",") || self.peek() == "]" {
                return self.expect("]").map(|()| subscripts);
            }
        }
    }

    fn subscript(&mut self) -> Result<Subscript, Error> {
        if self.take("...") {
            return Ok(Subscript::Rest);
        } else if self.take("None") {
            return Ok(Subscript::NewAxis);
        }
        let start = self.index()?;
        if !self.take(":") {
            return start.map(Subscript::At).ok_or(Error::Unexpected(self.peek().into()));
        }
        let stop = self.index()?;
        let step = if self.take(":") { self.index()? } else { None };
        if step == Some(0) {
            return Err(Error::Subscript);
        }
        Ok(Subscript::Slice { start, stop, step: step.unwrap_or(1) })
    }

    /// A whole number, unless it is left out.
    fn index(&mut self) -> Result<Option<i64>, Error> {
        if matches!(self.peek(), ":" | "," | "]") {
            return Ok(None);
        }
        let index = self.nested(|parser| parser.binary(1))?;
        functions::whole(&index).map(Some).ok_or(Error::Subscript)
    }

    fn operand(&mut self) -> Result<Stream, Error> {
        let module = MODULES.into_iter().find(|module| self.rest.starts_with(module)).unwrap_or_default();
        self.rest = &self.rest[module.len()..];
        let token = self.next();
        if token == "(" {
            let inner = self.nested(Self::expression)?;
            return self.expect(")").map(|()| inner);
        }
        if !token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            let number = token.strip_suffix(['f', 'F']).unwrap_or(token).parse();
            return number.map(Stream::constant).map_err(|_| Error::Unexpected(token.into()));
        }
        if self.peek() == "(" {
            let is_on_arrays = matches!(module, "np." | "numpy." | "torch.");
            return self.call(token, Vec::new(), if is_on_arrays { Dialect::Arrays } else { Dialect::C });
        }
        if let Some(input) = self.names.tensors.iter().position(|tensor| tensor.name == token) {
            return Ok(Stream::load(Origin::Input(input), self.names.tensors[input].shape.clone()));
        }
        let scalar = self.names.scalars.iter().find(|(name, _)| name == token).map(|(_, value)| *value);
        let constant = match token {
            "pi" => Some(core::f64::consts::PI),
            "e" => Some(core::f64::consts::E),
            "inf" => Some(f64::INFINITY),
            "nan" => Some(f64::NAN),
            "true" | "True" => Some(1.0),
            "false" | "False" => Some(0.0),
            _ => None,
        };
        scalar.or(constant).map(Stream::constant).ok_or_else(|| Error::UnknownName(token.into()))
    }

    /// `[x, y]` or `(x, y)`.
    fn list(&mut self) -> Result<Vec<Stream>, Error> {
        let end = match self.next() {
            "[" => "]",
            "(" => ")",
            _ => return Err(Error::Arguments("concatenate".into(), functions::CONCATENATE_USAGE)),
        };
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.nested(Self::expression)?);
            if self.peek() != end {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    /// The last argument, if it is a list such as `(-1, 1)`. Otherwise nothing is read.
    fn take_tuple(&mut self, operands: &mut Vec<Stream>) -> bool {
        let before = self.rest;
        let inside = before.strip_prefix(['(', '[']).and_then(|rest| rest.split([')', ']', '(', '[']).next());
        if inside.is_some_and(|inside| inside.contains(','))
            && let Ok(items) = self.list()
            && self.peek() == ")"
        {
            operands.extend(items);
            return true;
        }
        self.rest = before;
        false
    }

    fn call(&mut self, name: &str, operands: Vec<Stream>, dialect: Dialect) -> Result<Stream, Error> {
        let mut call = Call { name: name.to_ascii_lowercase(), dialect, operands, options: Vec::new() };
        self.expect("(")?;
        if matches!(call.name.as_str(), "concatenate" | "cat") {
            call.operands.extend(self.list()?);
            if self.peek() != ")" {
                self.expect(",")?;
            }
        }
        let takes_tuple = matches!(call.name.as_str(), "reshape" | "transpose");
        while !self.take(")") {
            if takes_tuple && call.operands.len() == 1 && self.take_tuple(&mut call.operands) {
                continue;
            }
            let before = self.rest;
            let word = String::from(self.next());
            if self.take("=") {
                call.options.push((word, self.nested(Self::expression)?));
            } else {
                self.rest = before;
                call.operands.push(self.nested(Self::expression)?);
            }
            if self.peek() != ")" {
                self.expect(",")?;
            }
        }
        call.build(self.builder)
    }
}
