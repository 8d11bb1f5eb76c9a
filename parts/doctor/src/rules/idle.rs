//! Drivers that load and offer no device. Such a driver is installed, so no fix may say otherwise,
//! and none may disable it: it will be needed once the real cause is mended.

use super::{drivers, rusticl};
use crate::advice::Advice;
use crate::facts::{Facts, platform_title};
use crate::finding::{Finding, Remedy};
use crate::host::MissingLibrary;
use crate::id::Id;
use cl_machine::{Cause, Platform};

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, driver) in facts.machine.drivers.iter().enumerate() {
        if driver.causes == [Cause::NoPlatform] {
            let finding =
                Finding::new(Id::NoPlatform, format!("{} loads, but has no platform", driver.name))
                    .may_mean(
                        "its hardware or kernel module is not there, or is closed to this user",
                    );
            findings.extend(look_into(facts, index, finding));
        }
    }
    for platform in &facts.machine.platforms {
        let Some(finding) = empty_platform(facts, platform) else { continue };
        match platform.driver {
            Some(index) => findings.extend(look_into(facts, index, finding)),
            None => findings.push(with_plain_fix(facts, finding)),
        }
    }
    findings
}

fn empty_platform(facts: &Facts, platform: &Platform) -> Option<Finding> {
    // A report may end before its devices, and a dump of a selection may have dropped them.
    if !platform.devices.is_empty() || facts.is_partial() || platform.listed > 0 {
        return None;
    }
    let title = match platform.driver.and_then(|index| facts.machine.drivers.get(index)) {
        Some(driver) => format!("{} loads, but its {}", driver.name, platform_title(platform)),
        None => platform_title(platform),
    };
    match &platform.devices_error {
        Some(failure) if failure.is_fault() => None,
        Some(failure) => {
            let seen = format!("{title} cannot list its devices: {failure}");
            Some(
                Finding::new(Id::DevicesError, seen)
                    .may_mean("the driver cannot reach the hardware"),
            )
        }
        None => {
            if platform.name() == "rusticl"
                && let Some(finding) = rusticl::not_enabled(facts)
            {
                return Some(finding);
            }
            let finding = Finding::new(Id::PlatformEmpty, format!("{title} has no device"));
            Some(finding.may_mean("the driver found no hardware that it supports"))
        }
    }
}

/// Adds what the driver printed, and which libraries it failed to open.
fn look_into(facts: &Facts, index: usize, finding: Finding) -> Vec<Finding> {
    let Some(driver) = facts.machine.drivers.get(index) else { return vec![finding] };
    if drivers::hidden(facts, index).is_some() {
        return Vec::new();
    }
    if finding.id == Id::RusticlNotEnabled {
        return vec![finding.quoting(&driver.messages)];
    }
    let subjects = facts.subjects_of_driver(index);
    let finding = finding.about_all(subjects.clone());
    let alone = facts.alone(index);
    let printed = match alone {
        Some(alone) if !alone.messages.is_empty() => &alone.messages,
        _ => &driver.messages,
    };
    if printed.is_empty() && facts.host.is_some_and(|host| host.has_nothing_for(&driver.name)) {
        let finding = finding.means("this machine has none of the GPUs that it serves");
        return vec![finding.needs_no_fix("it does no harm")];
    }
    let finding = if printed.is_empty() {
        with_plain_fix(facts, finding)
    } else {
        finding
            .may_mean("the driver is installed, and gave up for the reason that it printed")
            .fix("mend what the driver complains of")
            .with_output(facts, printed)
    };
    let helper =
        alone.and_then(|alone| helper_missing(facts, &driver.name, &alone.missing_libraries));
    let mut findings = vec![finding];
    findings.extend(helper.map(|helper| helper.about_all(subjects)));
    findings
}

fn with_plain_fix(facts: &Facts, finding: Finding) -> Finding {
    let fix = format!(
        "check that this driver supports your hardware, and look for its complaints in {}",
        facts.os.system_log()
    );
    let may_be_wanted = facts.wants_gpu || facts.machine.devices().next().is_none();
    if finding.id != Id::DevicesError && (facts.has_available_device() || !may_be_wanted) {
        return finding.needs_no_fix(format!("if you expected a device there, {fix}"));
    }
    finding.fix(fix)
}

fn helper_missing(facts: &Facts, driver: &str, missing: &[MissingLibrary]) -> Option<Finding> {
    let seen = format!("{driver} failed to open {}", list_missing(missing)?);
    let finding = Finding::new(Id::HelperMissing, seen)
        .may_mean("the driver is installed, but lists no device without it")
        .fix(provide_missing(facts, missing))
        .remedy(Remedy::InstallMissingLibrary);
    Some(finding)
}

pub fn provide_missing(facts: &Facts, missing: &[MissingLibrary]) -> String {
    let Some(error) = missing.iter().find_map(|library| library.error.as_deref()) else {
        return "install the package that has the missing library, or add its folder to LD_LIBRARY_PATH".into();
    };
    match drivers::lacking_version(error) {
        Some((file, _)) => drivers::needs_newer_copy(facts, file, None),
        None => drivers::FROM_ONE_RELEASE.into(),
    }
}

/// Drivers try many optional libraries, so those are left out where a required one is missing.
pub fn list_missing(missing: &[MissingLibrary]) -> Option<String> {
    let has_required = missing.iter().any(|library| library.is_linked);
    let mut items = Vec::new();
    for MissingLibrary { name, wanted_by, is_linked, error } in missing {
        if let Some(error) = error {
            items.push(format!("{name} ({error})"));
        } else if *is_linked {
            items.push(format!("{name} (which {wanted_by} needs)"));
        } else if !has_required {
            items.push(name.clone());
        }
    }
    (!items.is_empty()).then(|| items.join(", "))
}
