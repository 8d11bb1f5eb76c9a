//! Why machines fail: how many of them each condition shuts out.

use super::{CheckedMachine, Outcome, Requirements, Verdict};
use serde::Serialize;
use std::cmp::Reverse;

#[derive(Debug, Default)]
pub struct Causes<'a> {
    /// The one that shuts out the most comes first.
    pub conditions: Vec<ConditionCount<'a>>,
    /// The machines that would fail with no condition. No condition is blamed for them.
    pub too_few_devices: usize,
    /// The machines that fail although no single condition shuts them out.
    pub only_together: usize,
}

/// How machines would fare if this were the only condition.
#[derive(Debug, Serialize)]
pub struct ConditionCount<'a> {
    pub condition: &'a str,
    pub fail: usize,
    pub unknown: usize,
}

impl Verdict {
    pub(super) fn causes(&self) -> Causes<'_> {
        let mut causes = Causes::default();
        // A device is also ruled out by what nobody typed, such as being unavailable.
        let devices = self.machines.iter().flat_map(|machine| &machine.devices);
        let seen = devices.flat_map(|device| &device.unmet).map(|unmet| &unmet.condition);
        for condition in self.condition_texts.iter().chain(seen) {
            if causes.conditions.iter().all(|count| count.condition != condition) {
                causes.conditions.push(ConditionCount { condition, fail: 0, unknown: 0 });
            }
        }
        for machine in self.machines.iter().filter(|machine| machine.outcome != Outcome::Pass) {
            causes.add(machine, &self.requirements);
        }
        causes.conditions.sort_by_key(|count| Reverse(count.fail));
        causes
    }
}

impl Causes<'_> {
    fn add(&mut self, machine: &CheckedMachine, requirements: &Requirements) {
        let judge = |devices: Vec<Outcome>| requirements.judge(&devices, machine.is_partial).0;
        if judge(vec![Outcome::Pass; machine.devices.len()]) == Outcome::Fail {
            self.too_few_devices += 1;
            return;
        }
        let mut is_explained = false;
        for count in &mut self.conditions {
            let on_each_device = machine.devices.iter().map(|device| {
                Outcome::from_unmet(
                    device.unmet.iter().filter(|it| it.condition == count.condition),
                )
            });
            let outcome = judge(on_each_device.collect());
            count.fail += usize::from(outcome == Outcome::Fail);
            count.unknown += usize::from(outcome == Outcome::Unknown);
            is_explained |= outcome == Outcome::Fail;
        }
        self.only_together += usize::from(machine.outcome == Outcome::Fail && !is_explained);
    }
}
