//! All that one object said.

use crate::answer::Answer;
use crate::failure::Failure;
use crate::json::Pairs;
use crate::kind::Kind;
use cl_info::types::ErrorCode;
use cl_info::{Abi, Command, ErrorKind, Key, KeyInfo, Source, Value, Version, device, platform};
use cl_keys::KeyPolicy;
use std::collections::BTreeMap;

/// One object's answers to one command. It is a [`Source`], so typed queries work on it.
#[derive(Debug, Clone)]
pub struct Answers {
    pub(crate) command: Option<&'static Command>,
    pub(crate) abi: Abi,
    pub(crate) known: BTreeMap<u32, Answer>,
    /// What a dump has and this registry cannot read, kept as it is.
    pub foreign: Foreign,
}

/// The keys of a newer registry, by name. Until [`Answers::decode`], these are all of a dump's keys.
#[derive(Debug, Clone, Default)]
pub struct Foreign {
    pub info: Pairs<serde_json::Value>,
    pub errors: Pairs<Failure>,
    pub raw: Pairs<String>,
    /// What a later release wrote beside the tables of keys.
    pub fields: Pairs<serde_json::Value>,
}

impl Foreign {
    fn is_empty(&self) -> bool {
        self.info.0.is_empty() && self.errors.0.is_empty() && self.raw.0.is_empty()
    }
}

impl Default for Answers {
    fn default() -> Self {
        Self::new(None, Abi::NATIVE)
    }
}

impl Answers {
    pub fn new(kind: Option<Kind>, abi: Abi) -> Self {
        Self::for_command(kind.and_then(Kind::command), abi)
    }

    pub fn for_command(command: Option<&'static Command>, abi: Abi) -> Self {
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

    /// Whether it has no keys by nature, as a driver has none, and nothing else to save.
    pub(crate) fn is_void(&self) -> bool {
        self.command.is_none() && self.is_empty() && self.foreign.fields.0.is_empty()
    }

    pub fn value(&self, key: &KeyInfo) -> Option<&Value> {
        self.get(key.id())?.value().ok()
    }

    /// A string as the driver gave it. It is empty if the key failed.
    pub fn text<Q>(&self, key: Key<Q, String>) -> &str {
        if let Some(Value::Text(text)) = self.value(key.info()) { text } else { "" }
    }

    /// A value's text, or its error's in its place.
    pub fn shown<Q, T>(&self, key: Key<Q, T>) -> String {
        self.get(key.info().id())
            .map_or_else(|| ErrorKind::NotRecorded.to_string(), Answer::to_string)
    }

    /// The names that `key` lists, with the versions that it or its versioned twin gives.
    /// `None` if neither key has an answer.
    pub fn names(&self, key: &KeyInfo) -> Option<BTreeMap<&str, Option<Version>>> {
        let twin = key.versioned_twin();
        let values = [self.value(key), twin.and_then(|twin| self.value(twin))];
        if values == [None, None] {
            return None;
        }
        let mut names = BTreeMap::new();
        for value in values.into_iter().flatten() {
            match value {
                Value::Text(text) => names.extend(key.split(text)?.map(|name| (name, None))),
                Value::List(items) => {
                    for item in items {
                        if let Value::NameVersion(pair) = item {
                            names.insert(pair.name.trim(), Some(pair.version));
                        }
                    }
                }
                _ => {}
            }
        }
        Some(names)
    }

    /// Whether they list this extension or OpenCL C feature, in any letter case. `None` if the
    /// list is not known. A driver that refuses a list has nothing in it.
    pub fn supports(&self, name: &str) -> Option<bool> {
        let list = match self.command?.key(platform::EXTENSIONS.info().id()) {
            Some(of_platform) => of_platform,
            None if name.starts_with("__") => device::OPENCL_C_FEATURES.info(),
            None => device::EXTENSIONS.info(),
        };
        match self.names(list) {
            Some(names) => Some(names.keys().any(|listed| listed.eq_ignore_ascii_case(name))),
            None => {
                self.get(list.id())?.value().is_err_and(Failure::is_unsupported).then_some(false)
            }
        }
    }

    /// The first of the extensions that bring `key` which they list.
    pub fn listed_extension_of(&self, key: &KeyInfo) -> Option<&'static str> {
        key.extensions().iter().copied().find(|name| self.supports(name) == Some(true))
    }

    /// Blanks a LUID and the like where another key says that it means nothing.
    pub fn hide_what_is_not_valid(&mut self) {
        let is_false =
            |id| self.get(id).is_some_and(|answer| answer.value() == Ok(&Value::Bool(false)));
        let hidden = self.iter().filter(|(key, answer)| {
            answer.value().is_ok() && key.prerequisite().is_some_and(is_false)
        });
        for id in Vec::from_iter(hidden.map(|(key, _)| key.id())) {
            self.insert(id, Answer { outcome: Ok(Value::Null), raw: None });
        }
    }

    pub fn abi(&self) -> Abi {
        self.abi
    }

    pub fn command(&self) -> Option<&'static Command> {
        self.command
    }

    pub fn insert(&mut self, id: u32, answer: Answer) {
        self.known.insert(id, answer);
    }

    pub fn remove(&mut self, id: u32) {
        self.known.remove(&id);
    }

    pub fn clear(&mut self) {
        self.known.clear();
        self.foreign = Foreign::default();
    }

    pub fn answers_mut(&mut self) -> impl Iterator<Item = &mut Answer> {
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
