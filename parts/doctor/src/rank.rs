//! Putting the likeliest cause first, and what it explains right after it.

use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::id::{Role, Severity};
use crate::{program, rules};
use cl_machine::{OtherBackend, Vendor};

/// Decides which suspects are problems, makes sure that a missing device has a problem, and sorts.
pub fn rank(mut findings: Vec<Finding>, facts: &Facts, witnesses: &[OtherBackend]) -> Vec<Finding> {
    if facts.may_hide_devices() {
        return sort_and_fold(findings, facts);
    }
    if facts.wants_gpu && facts.has_no_gpu() {
        findings.push(rules::no_gpu());
    } else if !facts.has_available_device() {
        raise_suspects(&mut findings, facts);
        if !findings.iter().any(Finding::is_problem) {
            findings.push(rules::no_device(facts));
        }
    }
    for vendor in rules::missing_gpus(facts, witnesses) {
        if !raise_suspects_for(&mut findings, vendor) {
            findings.push(rules::gpu_is_missing(facts, vendor));
        }
    }
    if !findings.iter().any(Finding::is_problem) {
        findings.extend(facts.program().and_then(program::failed_all_the_same));
    }
    sort_and_fold(findings, facts)
}

/// With no device, whatever could be the reason is a problem.
fn raise_suspects(findings: &mut [Finding], facts: &Facts) {
    for finding in findings {
        let is_irrelevant = facts.wants_gpu && finding.subjects.contains(&Subject::Cpu);
        if finding.severity == Severity::Suspect && !is_irrelevant {
            finding.severity = Severity::Problem;
        }
    }
}

/// Makes a problem of whatever could be the reason why this vendor's GPU is missing. False if
/// nothing could.
fn raise_suspects_for(findings: &mut [Finding], vendor: Vendor) -> bool {
    let mut is_explained = false;
    for finding in findings.iter_mut().filter(|it| it.subjects.contains(&Subject::Gpus(vendor))) {
        if finding.severity == Severity::Suspect {
            finding.severity = Severity::Problem;
        }
        is_explained |= finding.is_problem();
    }
    is_explained
}

fn sort_and_fold(mut findings: Vec<Finding>, facts: &Facts) -> Vec<Finding> {
    findings.sort_by_key(|finding| {
        let is_aside = is_about_other_hardware(finding, facts);
        (
            !finding.is_problem(),
            !finding.needs_fix,
            // The user asked about the program.
            !finding.id.is_about_program() || finding.role == Role::Clue,
            is_aside,
            finding.role,
            finding.guess,
            finding.id,
        )
    });
    // Each group is a leading finding, followed by those that it explains.
    let mut groups: Vec<Vec<Finding>> = Vec::new();
    for mut finding in findings {
        let Some(group) = groups.iter_mut().find(|group| explains(&group[0], &finding)) else {
            groups.push(vec![finding]);
            continue;
        };
        // Its own fix would treat a symptom, and could do harm.
        finding.fix = group[0].fix.clone();
        finding.explained_by = Some(group[0].id);
        group.push(finding);
    }
    groups.concat()
}

fn explains(leader: &Finding, finding: &Finding) -> bool {
    let is_related = leader.subjects.iter().any(|subject| finding.subjects.contains(subject));
    let has_same_fix = leader.remedy.is_some() && leader.remedy == finding.remedy;
    is_related && leader.needs_fix && (finding.role == Role::Clue || has_same_fix)
}

/// On a machine with a GPU, a fault in a driver for some other device is not what the user is after.
fn is_about_other_hardware(finding: &Finding, facts: &Facts) -> bool {
    let mut is_about_hardware = false;
    for subject in &finding.subjects {
        match *subject {
            Subject::Gpus(vendor) if facts.gpus().iter().any(|gpu| gpu.vendor == vendor) => {
                return false;
            }
            Subject::Gpus(_) | Subject::Cpu => is_about_hardware = true,
            _ => {}
        }
    }
    is_about_hardware && !facts.gpus().is_empty()
}
