//! Each driver's answers, held against the registry.

use crate::doctor::Finding;
use crate::model::identity::opencl_version;
use crate::model::{Answer, Answers, Failure, Inventory, Reason};
use cl_info::{Abi, KeyInfo, Value, Version, device, platform};

pub fn judge(machine: &Inventory) -> Vec<Finding> {
    let mut findings = Vec::new();
    for owner in &machine.platforms {
        let claims = [platform::VERSION, platform::EXTENSIONS].map(|key| owner.answers.text(key));
        findings.extend(notes(
            &format!("platform {} ({})", owner.index, owner.name()),
            &owner.answers,
            claims,
        ));
        for each in &owner.devices {
            let claims = [device::VERSION, device::EXTENSIONS].map(|key| each.answers.text(key));
            findings.extend(notes(
                &format!("{} ({})", each.filter, each.name()),
                &each.answers,
                claims,
            ));
        }
    }
    findings
}

fn notes(
    title: &str,
    answers: &Answers,
    [version, extensions]: [&str; 2],
) -> impl Iterator<Item = Finding> + use<> {
    let note = |id, what, means, flaw: &dyn Fn(&KeyInfo, &Answer) -> Option<String>| {
        let flaws = answers
            .iter()
            .filter_map(|(key, answer)| Some(format!("{} ({})", key.name(), flaw(key, answer)?)));
        let flaws = Some(Vec::from_iter(flaws).join(", ")).filter(|flaws| !flaws.is_empty())?;
        Some(
            Finding::note(id, format!("{title} {what} {flaws}"))
                .means(means)
                .fix("nothing; report it to the driver's makers if a program trips on it"),
        )
    };
    let version = opencl_version(version);
    [
        note("key-refused", "refuses", "it claims a version or an extension that has these keys, if perhaps only in a later revision", &|key, answer| {
            answer.value().err()?.code().and_then(|_| promise(key, version, extensions))
        }),
        note("wrong-size", "gives the wrong size for", "a program that trusts the specification may misread these", &|key, answer| {
            wrong_size(key, answer, answers.abi())
        }),
        note("undefined-value", "has undefined values in", "the registry has no name for them; they may be newer than it", &|_, answer| {
            undefined(answer.value().ok()?.clone())
        }),
    ]
    .into_iter()
    .flatten()
}

/// The claimed version or extension that has this key.
fn promise(key: &KeyInfo, version: Option<Version>, extensions: &str) -> Option<String> {
    let is_reached =
        |&(major, minor): &(u8, u8)| version >= Some(Version::new(major.into(), minor.into(), 0));
    let core =
        key.since().filter(is_reached).map(|(major, minor)| format!("OpenCL {major}.{minor}"));
    let extension = extensions.split_whitespace().find(|name| key.extensions().contains(name));
    // A key that needs another is refused rightly when that one says no.
    let is_owed = key.is_registered()
        && !key.deprecated().as_ref().is_some_and(is_reached)
        && key.prerequisite().is_none();
    core.or(extension.map(str::to_owned)).filter(|_| is_owed)
}

fn wrong_size(key: &KeyInfo, answer: &Answer, abi: Abi) -> Option<String> {
    match answer.value() {
        Err(Failure(Reason::Malformed(detail))) => Some(detail.clone()),
        Err(_) => None,
        Ok(Value::Text(_) | Value::List(_)) => None,
        Ok(value) => {
            let (got, expected) = (answer.raw()?.len(), key.encode(value, abi, |_| None)?.len());
            (got != expected).then(|| format!("{got} bytes, for a type of {expected}"))
        }
    }
}

fn undefined(mut value: Value) -> Option<String> {
    let mut found = Vec::new();
    value.for_each_leaf(&mut |leaf| match *leaf {
        Value::Enum(names, number) if number != 0 && names.by_value(number).is_none() => {
            found.push(format!("{number:#x}"))
        }
        Value::Flags(names, bits) if names.split(bits).1 != 0 => {
            found.push(format!("bits {:#x}", names.split(bits).1))
        }
        _ => {}
    });
    (!found.is_empty()).then(|| found.join(" "))
}
