//! Where a device's answers break the specification's rules, which are in `spec/rules.txt`.

use crate::condition::{Candidate, Condition};
use cl_keys::rules::{Clause, RULES, Rule};
use cl_machine::{Backend, Device, Platform};
use std::collections::HashMap;
use std::sync::LazyLock;

/// Each condition of the rules, by its text. Most guards are shared by many clauses.
static CONDITIONS: LazyLock<HashMap<&str, Condition>> = LazyLock::new(|| {
    let mut conditions = HashMap::new();
    for clause in RULES.iter().flat_map(|rule| rule.clauses) {
        for &text in clause.guards.iter().chain([&clause.requirement]) {
            conditions.entry(text).or_insert_with(|| text.parse().expect("a test parses them all"));
        }
    }
    conditions
});

/// A rule of the specification that a device or its platform breaks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// The rule's name in `spec/rules.txt`.
    pub id: &'static str,
    /// What the rule requires.
    pub sentence: &'static str,
    /// The C names of the keys, extensions and features concerned.
    pub names: Vec<&'static str>,
    /// What the device said, such as `CL_DEVICE_MAX_COMPUTE_UNITS: 0`. It is safe for a terminal.
    pub found: String,
}

/// The rules that `device` or its `platform` is seen to break, each once. A value that is unknown,
/// or that the driver refused, breaks none.
pub fn violations(platform: &Platform, device: &Device) -> Vec<Violation> {
    // The other backends only borrow OpenCL's keys.
    if device.id.backend != Backend::OpenCl {
        return Vec::new();
    }
    let candidate = Candidate { is_refusal_unknown: true, ..Candidate::new(platform, device) };
    let mut outcomes = HashMap::new();
    let mut holds = |text: &'static str| {
        *outcomes.entry(text).or_insert_with(|| CONDITIONS[text].holds(candidate))
    };
    let mut violations = Vec::new();
    for rule in RULES {
        let broken = Vec::from_iter(rule.clauses.iter().filter(|clause| {
            clause.guards.iter().all(|guard| holds(guard) == Some(true))
                && holds(clause.requirement) == Some(false)
        }));
        if !broken.is_empty() {
            violations.push(Violation::new(rule, &broken, candidate));
        }
    }
    violations
}

impl Violation {
    fn new(rule: &Rule, broken: &[&Clause], candidate: Candidate) -> Self {
        let (mut names, mut said) = (Vec::new(), Vec::new());
        for clause in broken {
            clause.names.iter().for_each(|&name| push_new(&mut names, name));
            let required = CONDITIONS[clause.requirement].findings(candidate);
            let guards = clause.guards.iter().flat_map(|it| CONDITIONS[it].findings(candidate));
            // A guard that `names` leaves out only says which kind of device the clause is for.
            let reasons = guards.filter(|(name, _)| clause.names.contains(name));
            for (name, found) in required.chain(reasons) {
                push_new(&mut said, format!("{name}: {found}"));
            }
        }
        Self { id: rule.id, sentence: rule.sentence, names, found: said.join("; ") }
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
