//! Reading one object's `info`, `errors`, `raw` and `not_asked`.

use super::limits::Budget;
use crate::json::Pairs;
use crate::model::{Answer, Answers, Failure, Kind, Reason};
use cl_info::{Abi, KeyInfo};
use serde_json::Value as Json;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

pub struct Tables {
    pub info: Pairs<Json>,
    pub errors: Pairs<Failure>,
    pub raw: Pairs<String>,
    pub not_asked: Pairs<String>,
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
        table: impl IntoIterator<Item = (String, T)>,
        slot: fn(&mut Entry) -> &mut Option<T>,
        budget: &Budget,
    ) -> Result<(), String> {
        for (name, value) in table {
            let key = self.kind.and_then(|kind| KEYS.get(&(kind, name.as_str())).copied());
            let entry = match key {
                Some(key) => &mut self.known.entry(key.id()).or_insert((key, Entry::default())).1,
                None => {
                    budget.spend_on_unknown_key()?;
                    self.unknown.entry(name.clone()).or_default()
                }
            };
            if slot(entry).replace(value).is_some() {
                return Err(format!("{} is there twice", key.map_or(&*name, |key| key.name())));
            }
        }
        Ok(())
    }
}

pub struct Reader {
    pub abi: Abi,
    pub budget: Budget,
    /// If not, a value that we cannot read may use a name or a type that we lack.
    same_registry: bool,
}

impl Reader {
    pub fn new(abi: Abi, registry: &str) -> Self {
        Self { abi, budget: Budget::default(), same_registry: registry == cl_info::REGISTRY }
    }

    pub fn read(&self, tables: Tables, kind: Option<Kind>) -> Result<Answers, String> {
        let budget = &self.budget;
        budget.spend_on_holder()?;
        let not_asked = tables.not_asked.0.into_iter();
        let not_asked = not_asked.map(|(name, why)| (name, Failure(Reason::NotAsked(why))));
        let mut entries = Entries { kind, known: BTreeMap::new(), unknown: BTreeMap::new() };
        entries.gather(tables.info.0, |entry| &mut entry.info, budget)?;
        entries.gather(tables.errors.0, |entry| &mut entry.error, budget)?;
        entries.gather(not_asked, |entry| &mut entry.error, budget)?;
        entries.gather(tables.raw.0, |entry| &mut entry.raw, budget)?;

        let mut answers = Answers::new(kind, self.abi);
        for (key, entry) in entries.known.into_values() {
            match self.answer(key, &entry).map_err(|cause| format!("{}: {cause}", key.name()))? {
                Some(answer) => {
                    budget.spend_on_answer(key, &answer)?;
                    answers.insert(key.id(), answer);
                }
                None => _ = entries.unknown.insert(key.name().into(), entry),
            }
        }
        let foreign = &mut answers.foreign;
        for (name, entry) in entries.unknown {
            if let Some(json) = entry.info {
                budget.spend_on_json(&json)?;
                foreign.info.0.push((name.clone(), json));
            }
            if let Some(failure) = entry.error {
                foreign.errors.0.push((name.clone(), failure));
            }
            if let Some(hex) = entry.raw {
                foreign.raw.0.push((name, hex));
            }
        }
        Ok(answers)
    }

    /// `None` for a value that only the dump's own registry can read.
    fn answer(&self, key: &KeyInfo, entry: &Entry) -> Result<Option<Answer>, String> {
        if entry.info.is_some() && entry.error.is_some() {
            return Err("it is in both \"info\" and \"errors\"".into());
        }
        if let Some(raw) = &entry.raw {
            return self.answer_from_raw(key, raw, entry);
        }
        if let Some(failure) = &entry.error {
            return Ok(Some(failure.clone().into()));
        }
        let json = entry.info.as_ref().unwrap_or(&Json::Null);
        let answer = Answer::from_json(key, json, self.abi);
        if answer.is_none() && self.same_registry {
            let c_type = key.c_type().unwrap_or("string of hex");
            return Err(format!("{:.80} is not a {c_type}", json.to_string()));
        }
        Ok(answer)
    }

    fn answer_from_raw(
        &self,
        key: &KeyInfo,
        raw: &str,
        entry: &Entry,
    ) -> Result<Option<Answer>, String> {
        // In a list, each byte may be an item.
        self.budget.spend(if key.is_list() { raw.len() / 2 } else { raw.len() / 8 })?;
        let bytes = hex::decode(raw).map_err(|error| format!("\"raw\" is not hex: {error}"))?;
        let answer = Answer::from_bytes(key, bytes, self.abi, |_| None);
        let agrees = match (&entry.info, &entry.error) {
            // A release that lacked the key's type wrote the bytes as the value.
            (Some(json), _) if *json == raw => true,
            (Some(json), _) => {
                let stated = key.value_from_json(json);
                if stated.is_none() && !self.same_registry {
                    return Ok(None);
                }
                self.budget.spend_on_answer(key, &answer)?;
                let is_stated = |value| Some(value) == stated.as_ref();
                answer.value().is_ok_and(|value| is_stated(value) || value.to_json() == *json)
            }
            (None, Some(failure)) => matches!(failure.0, Reason::Malformed(_)),
            (None, None) => true,
        };
        if !agrees {
            return Err("\"raw\" would override this edit; remove the key from \"raw\" too".into());
        }
        Ok(Some(answer))
    }
}
