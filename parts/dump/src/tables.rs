//! [`Answers`] in a dump: the tables `info`, `errors`, `raw` and `not_asked`.

use crate::answer::Answer;
use crate::answers::{Answers, Foreign};
use crate::failure::{Failure, Reason};
use crate::json::Pairs;
use crate::kind::Kind;
use cl_info::{Abi, KeyInfo, Value, ValueKind};
use serde::de::{MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::LazyLock;

impl Serialize for Answers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Info<'a> {
            Known(&'a Value),
            Foreign(&'a Json),
        }

        let (mut info, mut failures, mut raw) = (Pairs::default(), Vec::new(), Pairs::default());
        for (key, answer) in self.iter() {
            match answer.value() {
                Ok(value) => info.push(key.name(), Info::Known(value)),
                Err(failure) => failures.push((key.name(), failure)),
            }
            if let Some(bytes) = answer.raw() {
                raw.push(key.name(), hex::encode(bytes));
            }
        }
        for (name, json) in &self.foreign.info.0 {
            info.push(name, Info::Foreign(json));
        }
        failures.extend(self.foreign.errors.0.iter().map(|(name, failure)| (&**name, failure)));
        raw.0.extend(self.foreign.raw.0.iter().cloned());

        let (mut errors, mut not_asked) = (Pairs::default(), Pairs::default());
        for (name, failure) in failures {
            match &failure.0 {
                Reason::NotAsked(why) => not_asked.push(name, why),
                _ => errors.push(name, failure),
            }
        }

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("info", &info)?;
        map.serialize_entry("errors", &errors)?;
        map.serialize_entry("raw", &raw)?;
        if !not_asked.0.is_empty() {
            map.serialize_entry("not_asked", &not_asked)?;
        }
        for (name, json) in &self.foreign.fields.0 {
            map.serialize_entry(name, json)?;
        }
        map.end()
    }
}

/// Every key is foreign at first, because only the whole dump says how to [`Answers::decode`] it.
impl<'de> Deserialize<'de> for Answers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let foreign = deserializer.deserialize_map(Foreign::default())?;
        Ok(Self { foreign, ..Self::default() })
    }
}

impl<'de> Visitor<'de> for Foreign {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("tables of keys")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            match name.as_str() {
                "info" => self.info.0.extend(map.next_value::<Pairs<_>>()?.0),
                "errors" => self.errors.0.extend(map.next_value::<Pairs<_>>()?.0),
                "raw" => self.raw.0.extend(map.next_value::<Pairs<_>>()?.0),
                "not_asked" => {
                    for (name, why) in map.next_value::<Pairs<String>>()?.0 {
                        self.errors.0.push((name, Failure(Reason::NotAsked(why))));
                    }
                }
                _ => self.fields.0.push((name, map.next_value()?)),
            }
        }
        Ok(self)
    }
}

/// Every key by each of its names. Looking through a command's keys would take most of the time.
static KEYS: LazyLock<HashMap<(Kind, &str), &KeyInfo>> = LazyLock::new(|| {
    let mut keys = HashMap::with_capacity(1000);
    for &kind in Kind::ALL {
        for key in kind.command().map_or(&[][..], |command| command.keys()) {
            keys.insert((kind, key.name()), key);
            keys.extend(key.aliases().iter().map(|&alias| ((kind, alias), key)));
        }
    }
    keys
});

/// What the tables have for one key.
#[derive(Default)]
struct Entry {
    info: Option<Json>,
    error: Option<Failure>,
    raw: Option<String>,
}

/// The entries of one object. A key may have a different alias in each table.
struct Entries {
    kind: Option<Kind>,
    known: BTreeMap<u32, (&'static KeyInfo, Entry)>,
    unknown: BTreeMap<String, Entry>,
}

impl Entries {
    fn gather<T>(
        &mut self,
        table: &mut Pairs<T>,
        slot: fn(&mut Entry) -> &mut Option<T>,
    ) -> Result<(), String> {
        for (name, value) in std::mem::take(&mut table.0) {
            let key = self.kind.and_then(|kind| KEYS.get(&(kind, name.as_str())).copied());
            let entry = match key {
                Some(key) => &mut self.known.entry(key.id()).or_insert((key, Entry::default())).1,
                None => self.unknown.entry(name.clone()).or_default(),
            };
            if slot(entry).replace(value).is_some() {
                return Err(format!("{} is there twice", key.map_or(&*name, |key| key.name())));
            }
        }
        Ok(())
    }
}

impl Answers {
    /// Reads the foreign keys that this registry knows as those of `kind`. With the
    /// `same_registry`, a value that does not fit its type is an error. Otherwise it may use a name
    /// or a type that we lack, and stays foreign.
    pub fn decode(
        &mut self,
        kind: Option<Kind>,
        abi: Abi,
        same_registry: bool,
    ) -> Result<(), String> {
        (self.command, self.abi) = (kind.and_then(Kind::command), abi);
        let mut entries = Entries { kind, known: BTreeMap::new(), unknown: BTreeMap::new() };
        entries.gather(&mut self.foreign.info, |entry| &mut entry.info)?;
        entries.gather(&mut self.foreign.errors, |entry| &mut entry.error)?;
        entries.gather(&mut self.foreign.raw, |entry| &mut entry.raw)?;

        for (key, entry) in entries.known.into_values() {
            let answer = entry.answer(key, abi, same_registry);
            match answer.map_err(|cause| format!("{}: {cause}", key.name()))? {
                Some(answer) => self.insert(key.id(), answer),
                None => _ = entries.unknown.insert(key.name().into(), entry),
            }
        }
        let Foreign { info, errors, raw, .. } = &mut self.foreign;
        for (name, entry) in entries.unknown {
            info.0.extend(entry.info.map(|json| (name.clone(), json)));
            errors.0.extend(entry.error.map(|failure| (name.clone(), failure)));
            raw.0.extend(entry.raw.map(|hex| (name, hex)));
        }
        Ok(())
    }
}

/// Whether `json` names constants for a key that takes some. A later release may know more names
/// than its registry has.
fn is_constants(key: &KeyInfo, json: &Json) -> bool {
    let is_one =
        |json: &Json| json.as_str().is_some_and(|it| it.starts_with("CL_") || it.starts_with("0x"));
    matches!(key.value_kind(), ValueKind::Enum(_) | ValueKind::Flags(_))
        && json.as_array().map_or(is_one(json), |items| items.iter().all(is_one))
}

impl Entry {
    /// `None` for a value that only the dump's own registry can read.
    fn answer(
        &self,
        key: &KeyInfo,
        abi: Abi,
        same_registry: bool,
    ) -> Result<Option<Answer>, String> {
        if self.info.is_some() && self.error.is_some() {
            return Err("it is in both \"info\" and \"errors\"".into());
        }
        if let Some(raw) = &self.raw {
            let bytes = hex::decode(raw).map_err(|error| format!("\"raw\" is not hex: {error}"))?;
            let answer = Answer::from_bytes(key, bytes, abi, |_| None);
            return match self.agrees_with(&answer, key, raw) {
                Some(true) => Ok(Some(answer)),
                None if !same_registry => Ok(None),
                _ => {
                    Err("\"raw\" would override this edit; remove the key from \"raw\" too".into())
                }
            };
        }
        if let Some(failure) = &self.error {
            return Ok(Some(failure.clone().into()));
        }
        let json = self.info.as_ref().unwrap_or(&Json::Null);
        let answer = Answer::from_json(key, json, abi);
        if answer.is_none() && same_registry && !is_constants(key, json) {
            let c_type = key.c_type().unwrap_or("string of hex");
            return Err(format!("{:.80} is not a {c_type}", json.to_string()));
        }
        Ok(answer)
    }

    /// Whether the stated value or failure is the `answer` that `raw` gives. `None` if the stated
    /// value cannot be read.
    fn agrees_with(&self, answer: &Answer, key: &KeyInfo, raw: &str) -> Option<bool> {
        match (&self.info, &self.error) {
            // A release that lacked the key's type wrote the bytes as the value.
            (Some(json), _) if *json == raw => Some(true),
            (Some(json), _) if answer.value().is_ok_and(|value| value.to_json() == *json) => {
                Some(true)
            }
            (Some(json), _) => Some(answer.value() == Ok(&key.value_from_json(json)?)),
            (None, Some(failure)) => Some(matches!(failure.0, Reason::Malformed(_))),
            (None, None) => Some(true),
        }
    }
}
