//! Each driver's answers, held against the registry.

use crate::facts::{Facts, device_title, platform_title};
use crate::finding::Finding;
use crate::id::Id;
use cl_info::{Abi, KeyInfo, Value, Version, device, platform};
use cl_machine::{Answer, Answers, Device, Failure, Platform, Reason, opencl_version};
use std::collections::{BTreeMap, BTreeSet};

/// How many refused keys of one version or extension are named.
const MAX_KEYS: usize = 3;
const TELL_THE_MAKERS: &str = "report it to the driver's makers if a program trips on it";

/// What a platform or a device says that it supports.
struct Claims<'a> {
    version: Option<Version>,
    extensions: &'a str,
}

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for owner in &facts.selected.platforms {
        let claims = Claims {
            version: opencl_version(owner.answers.text(platform::VERSION)),
            extensions: owner.answers.text(platform::EXTENSIONS),
        };
        let own = judge_answers(&owner.answers, &claims);
        findings.extend(own.into_iter().map(|finding| titled(&platform_title(owner), finding)));
        let mut told = BTreeSet::new();
        for each in &owner.devices {
            let claims = Claims {
                version: opencl_version(each.answers.text(device::VERSION)),
                extensions: each.answers.text(device::EXTENSIONS),
            };
            let mut own = judge_answers(&each.answers, &claims);
            own.extend(violations(owner, each));
            // Equal devices have equal slips, and the first stands for them all.
            own.retain(|finding| told.insert((each.name(), finding.seen.clone())));
            findings.extend(own.into_iter().map(|finding| titled(&device_title(each), finding)));
        }
    }
    findings
}

fn titled(title: &str, finding: Finding) -> Finding {
    Finding { seen: format!("{title} {}", finding.seen), ..finding }
}

fn violations(platform: &Platform, device: &Device) -> Option<Finding> {
    let broken = cl_query::violations(platform, device);
    if broken.is_empty() {
        return None;
    }
    let names = Vec::from_iter(broken.iter().map(|rule| rule.names.join(", ")));
    let rules = Vec::from_iter(broken.iter().map(|rule| rule.sentence));
    let found = Vec::from_iter(broken.iter().map(|rule| rule.found.clone()));
    let finding =
        Finding::new(Id::SpecViolated, format!("breaks the specification in {}", names.join("; ")))
            .quoting(&found)
            .means(format!("a program may rely on what it requires: {}", rules.join(" ")))
            .needs_no_fix(TELL_THE_MAKERS);
    Some(finding)
}

/// Such as `A, B, C and 37 more (OpenCL 1.2)`, since some drivers refuse keys by the dozen.
fn by_claim(refused: BTreeMap<String, Vec<&str>>) -> Vec<String> {
    let in_short = |(claim, keys): (String, Vec<&str>)| match keys.len() {
        ..=MAX_KEYS => format!("{} ({claim})", keys.join(", ")),
        all => format!("{} and {} more ({claim})", keys[..MAX_KEYS].join(", "), all - MAX_KEYS),
    };
    refused.into_iter().map(in_short).collect()
}

fn judge_answers(answers: &Answers, claims: &Claims) -> Vec<Finding> {
    let mut refused: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let (mut wrong_sizes, mut undefined) = (Vec::new(), Vec::new());
    for (key, answer) in answers.iter() {
        let with_key = |flaw: String| format!("{} ({flaw})", key.name());
        if answer.value().is_err_and(|failure| failure.code().is_some())
            && let Some(claim) = claim_that_has(key, claims)
        {
            refused.entry(claim).or_default().push(key.name());
        }
        wrong_sizes.extend(wrong_size(key, answer, answers.abi()).map(with_key));
        undefined.extend(undefined_values(answer).map(with_key));
    }
    let mut findings = Vec::new();
    let mut note = |id, verb, flaws: Vec<String>, means| {
        if !flaws.is_empty() {
            let finding = Finding::new(id, format!("{verb} {}", flaws.join(", ")))
                .means(means)
                .needs_no_fix(TELL_THE_MAKERS);
            findings.push(finding);
        }
    };
    let means = "it claims a version or an extension that has these keys, if perhaps only in a later revision";
    note(Id::KeyRefused, "refuses", by_claim(refused), means);
    let means = "a program that trusts the specification may misread these";
    note(Id::WrongSize, "gives a malformed answer for", wrong_sizes, means);
    let means = "the registry has no name for them; they may be newer than it";
    note(Id::UndefinedValue, "has undefined values in", undefined, means);
    findings
}

/// The claimed version or extension that obliges a driver to answer this key.
fn claim_that_has(key: &KeyInfo, claims: &Claims) -> Option<String> {
    let is_claimed = |(major, minor): (u8, u8)| {
        claims.version >= Some(Version::new(major.into(), minor.into(), 0))
    };
    // A key that depends on another is rightly refused when that one says no.
    if !key.is_registered()
        || key.deprecated().is_some_and(is_claimed)
        || key.prerequisite().is_some()
    {
        return None;
    }
    if let Some((major, minor)) = key.since()
        && is_claimed((major, minor))
    {
        return Some(format!("OpenCL {major}.{minor}"));
    }
    let mut extensions = claims.extensions.split_whitespace();
    extensions.find(|name| key.extensions().contains(name)).map(str::to_owned)
}

fn wrong_size(key: &KeyInfo, answer: &Answer, abi: Abi) -> Option<String> {
    let value = match answer.value() {
        Err(Failure(Reason::Malformed(detail))) => return Some(detail.clone()),
        Err(_) | Ok(Value::Text(_)) => return None,
        Ok(value) => value,
    };
    let size = answer.raw()?.len();
    let expected = key.encode(value, abi, |_| None)?.len();
    match value {
        // Any run of zeros is read as an empty list, which encodes to one element.
        Value::List(items) if items.is_empty() && expected > 0 && size % expected != 0 => {
            Some(format!("{size} bytes, for elements of {expected}"))
        }
        Value::List(_) => None,
        _ => (size != expected).then(|| format!("{size} bytes, for a type of {expected}")),
    }
}

fn undefined_values(answer: &Answer) -> Option<String> {
    let mut found = Vec::new();
    answer.value().ok()?.clone().for_each_leaf(&mut |leaf| match *leaf {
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
