//! What a program sees of a platform or a device: the recorded answers, but never more than the
//! real object can do. `spec/keys.txt` says which keys are limits, and which way each is weaker.

use super::real;
use crate::protocol::Result;
use crate::{notice, recording};
use cl_info::types::ErrorCode;
use cl_info::{KeyInfo, NameVersion, Value, Version, device, platform};
use cl_keys::{Better, KeyPolicy, StandIn};
use cl_machine::{Answer, Answers, Failure, opencl_version};
use std::collections::BTreeMap;
use std::ops::Range;

const ITEMS_IN_A_LINE: usize = 8;

/// The names in a list, with their versions where those are known.
type Names<'a> = BTreeMap<&'a str, Option<Version>>;

pub struct Profile {
    pub object: real::Object,
    pub recorded: Answers,
    pub real: Answers,
    /// `recorded`, with what had to be lowered, and with what follows from it for keys that it lacks.
    pub shown: Answers,
}

impl Profile {
    /// For a platform, `device` is the profile of its one device.
    pub fn new(object: real::Object, recorded: &Answers, device: Option<&Profile>) -> Self {
        let real = object.answers_beside(recorded);
        let mut shown = recorded.clone();
        for (key, _) in real.iter().filter(|(key, _)| key.stand_in() == StandIn::Weaker) {
            let answer = if let Some(plain) = list_of_names(key) {
                let mut offered = real.names(plain).unwrap_or_default();
                // Some drivers repeat their devices' extensions for the platform, and some do not.
                let of_device = device.and_then(|it| it.real.names(device::EXTENSIONS.info()));
                offered.extend(of_device.into_iter().flatten());
                common_names(key, recorded, &real, &offered).map(Ok)
            } else {
                recorded.value(key).map(|value| weaker(key, value, real.value(key)))
            };
            match answer {
                Some(outcome) if outcome.as_ref().ok() != recorded.value(key) => {
                    shown.insert(key.id(), Answer { outcome, raw: None });
                }
                _ => {}
            }
        }
        let mut profile = Self { object, recorded: recorded.clone(), real, shown };
        profile.clear_what_needs_something_missing();
        profile
    }

    /// AMD's clinfo prints the multiple but not the wavefront's width, which hashcat insists on.
    pub fn infer_from_multiple(&mut self, multiple: usize) {
        for key in device::COMMAND.keys().iter().filter(|key| key.stand_in() == StandIn::Multiple) {
            if self.shown.get(key.id()).is_none() {
                let outcome = Ok(Value::Integer(multiple as i128));
                self.shown.insert(key.id(), Answer { outcome, raw: None });
            }
        }
    }

    /// Whether the stand-in is known to lack an extension, or to say no to a boolean key.
    pub fn lacks(&self, name: &str) -> bool {
        match device::COMMAND.keys().iter().find(|key| key.name() == name) {
            Some(key) => self.shown.value(key) == Some(&Value::Bool(false)),
            None => self.shown.supports(name) == Some(false),
        }
    }

    fn clear_what_needs_something_missing(&mut self) {
        for key in self.shown.command().map_or(&[][..], |command| command.keys()) {
            let lacks = key.zero_without().is_some_and(|name| self.lacks(name));
            let value = match self.shown.get(key.id()) {
                _ if !lacks => continue,
                None if self.may_have(key) => self.object.answer(key).outcome,
                None => continue,
                Some(answer) => answer.outcome.clone(),
            };
            if let Ok(value) = value {
                self.shown.insert(key.id(), Answer { outcome: Ok(nothing(&value)), raw: None });
            }
        }
    }

    /// The bytes that a program gets for the key with this number.
    pub fn bytes(&self, id: u32) -> Result<Vec<u8>> {
        let command = self.shown.command().ok_or(ErrorCode::INVALID_VALUE)?;
        let Some(key) = command.key(id) else {
            notice::say_unknown_key(command, id);
            return Err(ErrorCode::INVALID_VALUE);
        };
        match self.answer(key) {
            Some(answer) => recording::bytes(key, &answer, |_| std::ptr::null_mut()),
            None => self.object.bytes(id),
        }
    }

    /// The value that a program gets for `key`. `None` if the query fails.
    pub fn value(&self, key: &KeyInfo) -> Option<Value> {
        self.answer(key).unwrap_or_else(|| self.object.answer(key)).outcome.ok()
    }

    /// `None` if the real object answers. A key that the file does not state is named on stderr.
    fn answer(&self, key: &KeyInfo) -> Option<Answer> {
        if key.stand_in() == StandIn::Real {
            return None;
        }
        let shown = self.shown.get(key.id()).cloned();
        if self.recorded.get(key.id()).is_some() {
            return shown;
        }
        let (answer, consequence) = match shown {
            _ if !self.may_have(key) => (Some(refusal().into()), notice::CALL_FAILS),
            Some(answer) => (Some(answer), "its answer is inferred from other keys"),
            None if self.object.bytes(key.id()).is_ok() => (None, "the real device answers"),
            None => (Some(refusal().into()), notice::CALL_FAILS),
        };
        notice::say_unstated(key.name(), consequence);
        answer
    }

    /// False if neither the recorded version of OpenCL nor a recorded extension brings `key`.
    fn may_have(&self, key: &KeyInfo) -> bool {
        let version = version_of(&self.recorded);
        let is_core = key.since().is_some_and(|since| version.is_none_or(|it| it >= since.into()));
        is_core || key.extensions().iter().any(|name| self.recorded.supports(name) != Some(false))
    }

    /// A line for each recorded value that a program does not see.
    pub fn changes(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (key, answer) in self.recorded.iter() {
            let (name, Ok(recorded)) = (key.name(), answer.value()) else { continue };
            if key.stand_in() == StandIn::Real {
                let real = self.real.value(key).filter(|_| !key.may_hold_addresses());
                if let Some(real) = real.filter(|real| real != &recorded) {
                    lines.push(format!("{name} is the real device's {real}, and not {recorded}"));
                }
                continue;
            }
            match self.shown.value(key) {
                Some(shown) if shown == recorded => {}
                Some(shown) => lines.extend(describe_change(key, recorded, shown)),
                None => lines.push(format!("{name} is lowered from {recorded} to no answer")),
            }
        }
        lines
    }
}

/// The version of OpenCL in a platform's or a device's answers.
pub fn version_of(answers: &Answers) -> Option<Version> {
    opencl_version(answers.text(device::VERSION))
        .or_else(|| opencl_version(answers.text(platform::VERSION)))
}

fn refusal() -> Failure {
    ErrorCode::INVALID_VALUE.into()
}

/// For a list of extensions, features or built-in kernels: its key, or that of its plain twin.
fn list_of_names(key: &'static KeyInfo) -> Option<&'static KeyInfo> {
    let is_one = key.has_own_rows() || key.versioned_twin().is_some();
    key.unversioned_twin().or(is_one.then_some(key))
}

/// The list of `key`, with only the names that the file states and the real object offers.
fn common_names(
    key: &'static KeyInfo,
    recorded: &Answers,
    real: &Answers,
    offered: &Names,
) -> Option<Value> {
    let stated = recorded.names(list_of_names(key)?)?;
    // A file may state only one of two twins. The other is then cut from the real object's list.
    let list = match recorded.get(key.id()) {
        Some(answer) => answer.value().ok()?,
        None => real.value(key)?,
    };
    let is_common = |name: &str| stated.contains_key(name) && offered.contains_key(name);
    let Value::List(items) = list else { return Some(keep_items(key, list, is_common)) };
    let mut kept = Vec::new();
    for item in items {
        if let Value::NameVersion(pair) = item
            && is_common(pair.name.trim())
        {
            let version = offered[pair.name.trim()].map_or(pair.version, |it| it.min(pair.version));
            kept.push(NameVersion::new(pair.name.clone(), version).into());
        }
    }
    Some(Value::List(kept))
}

/// A text that is a list, with only some of its items. It stays as it was if it loses none.
fn keep_items(key: &KeyInfo, list: &Value, keep: impl Fn(&str) -> bool) -> Value {
    let (Value::Text(text), Some(separator)) = (list, key.separator()) else { return list.clone() };
    let (kept, lost): (Vec<_>, Vec<_>) =
        key.split(text).into_iter().flatten().partition(|it| keep(it));
    if lost.is_empty() { list.clone() } else { kept.join(&separator.to_string()).into() }
}

/// `real` is `None` if the real object does not answer the key, and so offers nothing of the kind.
fn weaker(
    key: &KeyInfo,
    recorded: &Value,
    real: Option<&Value>,
) -> std::result::Result<Value, Failure> {
    let better = key.better().unwrap_or(Better::Larger);
    match (recorded, real) {
        (_, Some(real)) => Ok(weaker_value(key, better, recorded, real)),
        (_, None) if better == Better::Smaller => Ok(recorded.clone()),
        // No version stands for "none".
        (Value::Version(_), None) => Err(refusal()),
        (Value::Text(_), None) if key.separator().is_none() => Err(refusal()),
        (Value::Text(_), None) => Ok(keep_items(key, recorded, |_| false)),
        (_, None) => Ok(nothing(recorded)),
    }
}

fn weaker_value(key: &KeyInfo, better: Better, recorded: &Value, real: &Value) -> Value {
    use Value::{List, Text};
    match (recorded, real) {
        (List(one), List(other)) if key.is_ordered() => {
            let pairs = one.iter().zip(other);
            List(pairs.map(|(one, other)| weaker_value(key, better, one, other)).collect())
        }
        (List(one), List(other)) => {
            List(one.iter().filter(|item| other.contains(item)).cloned().collect())
        }
        (Text(_), Text(other)) if key.separator().is_some() => keep_items(key, recorded, |item| {
            key.split(other).into_iter().flatten().any(|offered| offered == item)
        }),
        (Text(one), Text(other)) => match (find_version(one), find_version(other)) {
            // The vendor's words after the number stay, as programs look for them.
            (Some((place, version)), Some((real_place, lower))) if lower < version => {
                Text([&one[..place.start], &other[real_place], &one[place.end..]].concat())
            }
            _ => recorded.clone(),
        },
        _ => better.weaker(recorded, real).unwrap_or_else(|| recorded.clone()),
    }
}

/// The value of the same type that offers nothing.
fn nothing(value: &Value) -> Value {
    match value {
        Value::Integer(_) => Value::Integer(0),
        Value::Bool(_) => Value::Bool(false),
        Value::Flags(names, _) => Value::Flags(names, 0),
        Value::List(_) => Value::List(Vec::new()),
        other => other.clone(),
    }
}

/// The number in a text such as "OpenCL C 1.2 anything", and where it is.
pub fn find_version(text: &str) -> Option<(Range<usize>, Version)> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let number = text[start..].split(|c: char| c != '.' && !c.is_ascii_digit()).next()?;
    Some((start..start + number.len(), number.parse().ok()?))
}

/// There is no line if that of the key's plain twin says it all.
fn describe_change(key: &KeyInfo, recorded: &Value, shown: &Value) -> Vec<String> {
    let name = key.name();
    let (Some(before), Some(after)) = (items(key, recorded), items(key, shown)) else {
        let verb = if key.better() == Some(Better::Smaller) { "raised" } else { "lowered" };
        return vec![format!("{name} is {verb} from {recorded} to {shown}")];
    };
    let first_word = |item: &str| item.split(' ').next().map(str::to_owned);
    let is_still_named = |item: &str| after.iter().any(|kept| first_word(kept) == first_word(item));
    let mut lost = before;
    lost.retain(|item| !after.contains(item));
    lost.retain(|item| key.unversioned_twin().is_none() || is_still_named(item));
    lost.chunks(ITEMS_IN_A_LINE).map(|some| format!("{name} loses {}", some.join(", "))).collect()
}

/// `None` for a value that is no set of things.
fn items(key: &KeyInfo, value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Text(text) => Some(key.split(text)?.map(str::to_owned).collect()),
        Value::Flags(names, bits) if key.better() != Some(Better::Smaller) => {
            Some(names.spell(*bits))
        }
        Value::List(items) if !key.is_ordered() => {
            Some(items.iter().map(Value::to_string).collect())
        }
        _ => None,
    }
}
