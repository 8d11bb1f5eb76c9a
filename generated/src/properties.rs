//! Lists of properties, where each name decides the type of what follows it.

use crate::decode::Cell;
use crate::{Decode, Malformed, PropertyInfo, Type, Value, Width};
use std::fmt;

/// A list such as `CL_CONTEXT_PROPERTIES`: names, each followed by its value, then a zero.
#[derive(Debug, Clone, PartialEq)]
pub struct Properties {
    words: Vec<u64>,
    pub(crate) items: Vec<Value>,
    pairs: Vec<(Value, Value)>,
}

impl Properties {
    /// The value of a property, such as `ContextProperties::PLATFORM`. A name may also be a number.
    pub fn get(&self, name: impl Into<Value>) -> Option<&Value> {
        let wanted = name.into().as_word(&|_| None)?;
        let mut pairs = self.iter();
        pairs.find(|(name, _)| name.as_word(&|_| None) == Some(wanted)).map(|(_, value)| value)
    }

    /// Each name with its value. A run of values is one [`Value::List`], without the word that
    /// closes it.
    pub fn iter(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.pairs.iter().map(|(name, value)| (name, value))
    }

    /// The words as C has them, with the closing zero; nothing if there are no properties.
    /// From a recording, a handle's word is no address: see [`Handle`](crate::Handle).
    pub fn as_raw(&self) -> &[u64] {
        &self.words
    }
}

impl fmt::Display for Properties {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Value::List(self.items.clone()).fmt(f)
    }
}

impl From<Properties> for Value {
    fn from(properties: Properties) -> Self {
        Value::List(properties.items)
    }
}

impl Decode for Properties {
    fn decode(cell: Cell) -> Result<Self, Malformed> {
        let (mut words, mut items, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        let mut position = Position::start(cell.ty);
        // Where the property that is being read starts in `items`.
        let mut start = 0;
        for word in cell.items()? {
            let word = word.integer()?;
            words.push(word as u64);
            items.push(cell.word_as_value(position.type_of(word == 0), word));
            let is_run = position.value_of.is_some_and(|property| property.info.until.is_some());
            if !position.advance(word) {
                break;
            }
            if let (None, [name, run @ .., last]) = (position.value_of, &items[start..]) {
                let value = if is_run { Value::List(run.to_vec()) } else { last.clone() };
                pairs.push((name.clone(), value));
                start = items.len();
            }
        }
        Ok(Self { words, items, pairs })
    }
}

/// What follows a name.
#[derive(Debug)]
pub(crate) struct Property {
    pub info: PropertyInfo,
    ty: Type,
}

impl Property {
    pub const fn new(name: i128, c_type: &'static str, ty: Type, until: Option<i128>) -> Self {
        Self { info: PropertyInfo { name, c_type, until }, ty }
    }
}

const NUMBER: Type = Type::Unsigned(Width::Bits64);

/// A place in a list of properties.
pub(crate) struct Position {
    name_type: &'static Type,
    known: &'static [Property],
    /// `None` where a name comes next.
    value_of: Option<&'static Property>,
}

impl Position {
    pub fn start(list: &'static Type) -> Self {
        let (name_type, known) = match list {
            Type::Properties(name_type, known)
            | Type::ZeroEnded(Type::Properties(name_type, known)) => (*name_type, *known),
            _ => (&NUMBER, &[][..]),
        };
        Self { name_type, known, value_of: None }
    }

    /// The type of the word here. A zero that closes something is a plain number.
    pub fn type_of(&self, is_zero: bool) -> &'static Type {
        match self.value_of {
            None if is_zero => &NUMBER,
            None => self.name_type,
            Some(property) if is_zero && property.info.until == Some(0) => &NUMBER,
            Some(property) => &property.ty,
        }
    }

    /// Steps over `word`. False if it closes the list.
    pub fn advance(&mut self, word: i128) -> bool {
        const UNKNOWN: &Property = &Property::new(0, "cl_ulong", NUMBER, None);
        self.value_of = match self.value_of {
            None if word == 0 => return false,
            None => self.known.iter().find(|known| known.info.name == word).or(Some(UNKNOWN)),
            Some(property) if property.info.until.is_some_and(|end| end as u64 != word as u64) => {
                Some(property)
            }
            Some(_) => None,
        };
        true
    }
}
