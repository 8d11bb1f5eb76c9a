//! One object's `info`, `errors` and `raw`.

use crate::json::Pairs;
use crate::model::{Answer, Answers, Failure, Foreign, Kind, Reason};
use cl_info::{Abi, KeyInfo};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tables {
    pub info: Pairs<Json>,
    pub errors: Pairs<Failure>,
    pub raw: Pairs<String>,
    #[serde(skip_serializing_if = "Pairs::is_empty")]
    pub not_asked: Pairs<String>,
}

/// What the three tables have for one key.
#[derive(Default)]
struct Entry {
    info: Option<Json>,
    error: Option<Failure>,
    raw: Option<String>,
}

impl Tables {
    fn push_failure(&mut self, name: &str, failure: &Failure) {
        match &failure.0 {
            Reason::NotAsked(why) => self.not_asked.0.push((name.into(), why.clone())),
            _ => self.errors.0.push((name.into(), failure.clone())),
        }
    }
}

impl Foreign {
    fn push(&mut self, name: &str, entry: Entry) {
        self.info.0.extend(entry.info.map(|json| (name.into(), json)));
        self.errors.0.extend(entry.error.map(|failure| (name.into(), failure)));
        self.raw.0.extend(entry.raw.map(|hex| (name.into(), hex)));
    }
}

impl From<&Answers> for Tables {
    fn from(answers: &Answers) -> Self {
        let mut tables = Tables::default();
        for (key, answer) in answers.iter() {
            match answer.value() {
                Ok(value) => tables.info.0.push((key.name().into(), value.to_json())),
                Err(failure) => tables.push_failure(key.name(), failure),
            }
            if let Some(raw) = answer.raw() {
                tables.raw.0.push((key.name().into(), hex::encode(raw)));
            }
        }
        let foreign = answers.foreign.clone();
        tables.info.0.extend(foreign.info.0);
        for (name, failure) in &foreign.errors.0 {
            tables.push_failure(name, failure);
        }
        tables.raw.0.extend(foreign.raw.0);
        tables
    }
}

#[derive(Clone, Copy)]
pub struct Reader {
    pub abi: Abi,
    /// If not, a value that we cannot read may use a name or a type that we lack.
    pub same_registry: bool,
}

impl Reader {
    pub fn read(self, mut tables: Tables, kind: Option<Kind>) -> Result<Answers, String> {
        for (name, why) in tables.not_asked.0 {
            tables.errors.0.push((name, Failure(Reason::NotAsked(why))));
        }
        let mut answers = Answers::new(kind, self.abi);
        let command = answers.command();
        let keys = command.into_iter().flat_map(|command| command.keys());
        let index = keys.flat_map(|key| {
            key.aliases().iter().copied().chain([key.name()]).map(move |name| (name, key))
        });
        let index = HashMap::<_, _>::from_iter(index);
        let key_named = |name: &str| index.get(name).copied();
        let mut entries: BTreeMap<Cow<'static, str>, Entry> = BTreeMap::new();
        let usual =
            |name: String| key_named(&name).map_or(Cow::Owned(name), |key| key.name().into());
        gather(&mut entries, tables.info, usual, |entry| &mut entry.info)?;
        gather(&mut entries, tables.errors, usual, |entry| &mut entry.error)?;
        gather(&mut entries, tables.raw, usual, |entry| &mut entry.raw)?;
        for (name, entry) in entries {
            let read = key_named(&name).map(|key| Ok((key.id(), self.answer(key, &entry)?)));
            match read.transpose().map_err(|cause: String| format!("{name}: {cause}"))? {
                Some((id, Some(answer))) => answers.insert(id, answer),
                _ => answers.foreign.push(&name, entry),
            }
        }
        Ok(answers)
    }

    /// `None` for a value that only the dump's own registry can read.
    fn answer(self, key: &KeyInfo, entry: &Entry) -> Result<Option<Answer>, String> {
        match entry {
            Entry { info: Some(_), error: Some(_), .. } => {
                Err("it is in both \"info\" and \"errors\"".into())
            }
            Entry { raw: Some(raw), .. } => self.answer_from_raw(key, raw, entry),
            Entry { error: Some(failure), .. } => Ok(Some(failure.clone().into())),
            Entry { info: json, .. } => {
                let json = json.as_ref().unwrap_or(&Json::Null);
                match Answer::from_json(key, json, self.abi) {
                    None if self.same_registry => Err(format!(
                        "{json:.80} is not a {}",
                        key.c_type().unwrap_or("string of hex"),
                        json = json.to_string()
                    )),
                    answer => Ok(answer),
                }
            }
        }
    }

    fn answer_from_raw(
        self,
        key: &KeyInfo,
        raw: &str,
        entry: &Entry,
    ) -> Result<Option<Answer>, String> {
        let bytes = hex::decode(raw).map_err(|error| format!("\"raw\" is not hex: {error}"))?;
        let answer = Answer::from_bytes(key, bytes, self.abi, |_| None);
        let agrees = match (&entry.info, &entry.error) {
            (Some(json), _) => {
                let stated = key.value_from_json(json);
                if stated.is_none() && !self.same_registry && *json != raw {
                    return Ok(None);
                }
                // A release that lacked the key's type wrote the bytes as the value.
                *json == raw
                    || answer.value().is_ok_and(|value| {
                        value.to_json() == *json || Some(value) == stated.as_ref()
                    })
            }
            (None, Some(failure)) => matches!(failure.0, Reason::Malformed(_)),
            (None, None) => true,
        };
        match agrees {
            true => Ok(Some(answer)),
            false => {
                Err("\"raw\" would override this edit; remove the key from \"raw\" too".into())
            }
        }
    }
}

fn gather<T>(
    entries: &mut BTreeMap<Cow<'static, str>, Entry>,
    table: Pairs<T>,
    usual: impl Fn(String) -> Cow<'static, str>,
    slot: fn(&mut Entry) -> &mut Option<T>,
) -> Result<(), String> {
    for (name, value) in table.0 {
        let name = usual(name);
        if slot(entries.entry(name.clone()).or_default()).replace(value).is_some() {
            return Err(format!("{name} is there twice"));
        }
    }
    Ok(())
}
