//! All that one object said.

use super::answer::Answer;
use super::failure::Failure;
use super::kind::Kind;
use crate::json::Pairs;
use cl_info::types::ErrorCode;
use cl_info::{Abi, Command, ErrorKind, Key, KeyInfo, Source, Value};
use std::collections::BTreeMap;

/// One object's answers to one command. It is a [`Source`], so typed queries work on it.
#[derive(Debug, Clone)]
pub struct Answers {
    command: Option<&'static Command>,
    abi: Abi,
    known: BTreeMap<u32, Answer>,
    /// What a dump has and this registry cannot read, kept as it is.
    pub(crate) foreign: Foreign,
}

/// The keys of a newer registry, by name.
#[derive(Debug, Clone, Default)]
pub struct Foreign {
    pub info: Pairs<serde_json::Value>,
    pub errors: Pairs<Failure>,
    pub raw: Pairs<String>,
}

impl Foreign {
    fn is_empty(&self) -> bool {
        self.info.0.is_empty() && self.errors.0.is_empty() && self.raw.0.is_empty()
    }
}

impl Answers {
    pub(crate) fn new(kind: Option<Kind>, abi: Abi) -> Self {
        Self::of_command(kind.and_then(Kind::command), abi)
    }

    pub(crate) fn of_command(command: Option<&'static Command>, abi: Abi) -> Self {
        Self { command, abi, known: BTreeMap::new(), foreign: Foreign::default() }
    }

    /// Each key that was asked, by number.
    pub fn iter(&self) -> impl Iterator<Item = (&'static KeyInfo, &Answer)> {
        self.known.iter().filter_map(|(&id, answer)| Some((self.command?.key(id)?, answer)))
    }

    /// The answer to the key with this number, if it was asked.
    pub fn get(&self, id: u32) -> Option<&Answer> {
        self.known.get(&id)
    }

    /// Whether no key was asked.
    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.foreign.is_empty()
    }

    pub(crate) fn value(&self, key: &KeyInfo) -> Option<&Value> {
        self.get(key.id())?.value().ok()
    }

    /// A string as the driver gave it. It is empty if the key failed.
    pub(crate) fn text<Q>(&self, key: Key<Q, String>) -> &str {
        if let Some(Value::Text(text)) = self.value(key.info()) { text } else { "" }
    }

    /// A value's text, or its error's in its place.
    pub(crate) fn shown<Q, T>(&self, key: Key<Q, T>) -> String {
        self.get(key.info().id())
            .map_or_else(|| ErrorKind::NotRecorded.to_string(), Answer::to_string)
    }

    /// Blanks a LUID and the like where another key says that it means nothing.
    pub(crate) fn hide_what_is_not_valid(&mut self) {
        let is_false =
            |id| self.get(id).is_some_and(|answer| answer.value() == Ok(&Value::Bool(false)));
        let hidden = self.iter().filter(|(key, answer)| {
            answer.value().is_ok() && key.prerequisite().is_some_and(is_false)
        });
        for id in Vec::from_iter(hidden.map(|(key, _)| key.id())) {
            self.insert(id, Answer { outcome: Ok(Value::Null), raw: None });
        }
    }

    pub(crate) fn abi(&self) -> Abi {
        self.abi
    }

    pub(crate) fn command(&self) -> Option<&'static Command> {
        self.command
    }

    pub(crate) fn insert(&mut self, id: u32, answer: Answer) {
        self.known.insert(id, answer);
    }

    pub(crate) fn clear(&mut self) {
        self.known.clear();
        self.foreign = Foreign::default();
    }

    pub(crate) fn answers_mut(&mut self) -> impl Iterator<Item = &mut Answer> {
        self.known.values_mut()
    }
}

impl Source for &Answers {
    fn answer<T>(&self, key: &KeyInfo, read: impl FnOnce(&[u8]) -> T) -> Result<T, ErrorKind> {
        let answer = self.get(key.id()).ok_or(ErrorKind::NotRecorded)?;
        match (answer.raw(), answer.value()) {
            (Some(raw), _) => Ok(read(raw)),
            (None, Ok(value)) => {
                let bytes = key.encode(value, self.abi, |_| None);
                Ok(read(&bytes.ok_or(ErrorKind::NotRecorded)?))
            }
            (None, Err(failure)) => Err(match failure.code() {
                Some(ErrorCode::INVALID_VALUE) => ErrorKind::Unsupported,
                Some(code) => ErrorKind::Driver(code),
                None if failure.is_not_asked() => ErrorKind::NotRecorded,
                None => ErrorKind::RecordedFailure,
            }),
        }
    }

    fn abi(&self) -> Abi {
        self.abi
    }

    fn recorded(&self, key: &KeyInfo) -> Option<&Value> {
        self.value(key)
    }
}
