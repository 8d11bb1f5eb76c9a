//! Values of the keys `Vendors` and `Layers` that the loader passes over without a word.

use super::Windows;
use crate::advice::{AS_ADMINISTRATOR, reg_add, reg_delete};
use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::id::Id;
use cl_collect::windows::{Data, Registration, RegistryKey, Value};

pub fn judge(facts: &Facts, windows: &Windows) -> Vec<Finding> {
    let (vendors, layers) = (&windows.registrations.vendors, &windows.registrations.layers);
    let is_known = |library: &str| {
        facts.machine.drivers.iter().any(|driver| driver.name.eq_ignore_ascii_case(library))
    };
    let mut findings = Vec::new();
    for key in [vendors, layers] {
        findings.extend((0..key.values.len()).filter_map(|index| malformed(key, index)));
    }
    for value in &vendors.values {
        if let Data::Dword(number @ 1..) = value.data
            && !is_known(&value.name)
        {
            findings.push(disabled(facts, vendors, value, number));
        }
    }
    for registration in &windows.misplaced {
        if !is_known(&registration.library) {
            findings.push(misplaced(registration, vendors));
        }
    }
    findings.into_iter().map(|finding| finding.about(Subject::Search)).collect()
}

fn malformed(key: &RegistryKey, index: usize) -> Option<Finding> {
    let value = &key.values[index];
    let fault = match value.data {
        Data::Dword(_) if value.is_too_long() => "has too long a name",
        Data::Dword(_) => return None,
        Data::Text(_) => "is a string, and no REG_DWORD",
        Data::Other(_) => "is no REG_DWORD",
    };
    // Registry Editor leaves an empty default value behind once it has been opened.
    if value.name.is_empty() && value.data == Data::Text(String::new()) {
        return None;
    }
    let later: Vec<_> = key.values[index + 1..].iter().map(|value| value.name.as_str()).collect();
    let means = if value.is_too_long() && !later.is_empty() {
        format!("the loader stops reading the key there, and so misses {} too", later.join(", "))
    } else {
        "the loader skips it".into()
    };
    let name = if value.name.is_empty() { "(Default)" } else { &value.name };
    let finding =
        Finding::new(Id::RegistrationWrongType, format!("in {}, {name} {fault}", key.path))
            .means(means)
            .fix(format!("{AS_ADMINISTRATOR}{}", rewrite(&key.path, value)));
    Some(finding)
}

/// The DLL belongs in the value's name. People often put it in the data instead.
fn rewrite(key: &str, value: &Value) -> String {
    let is_dll = |text: &str| text.to_ascii_lowercase().ends_with(".dll");
    let delete = reg_delete(key, &value.name);
    match &value.data {
        Data::Dword(_) => delete,
        _ if is_dll(&value.name) => reg_add(key, &value.name, 0),
        Data::Text(library) if is_dll(library) => {
            format!("{delete} && {}", reg_add(key, library, 0))
        }
        _ => delete,
    }
}

fn disabled(facts: &Facts, key: &RegistryKey, value: &Value, number: u32) -> Finding {
    let seen = format!("in {}, {} is {number}", key.path, value.name);
    let finding = Finding::new(Id::RegistrationDisabled, seen)
        .means("the driver is turned off, as the loader takes only those that are 0");
    let fix = format!("to turn it on, {AS_ADMINISTRATOR}{}", reg_add(&key.path, &value.name, 0));
    // Someone may have turned it off because it crashes.
    if facts.has_available_device() { finding.needs_no_fix(fix) } else { finding.fix(fix) }
}

fn misplaced(registration: &Registration, vendors: &RegistryKey) -> Finding {
    let Registration { library, source } = registration;
    Finding::new(Id::DriverNotRegistered, format!("{library} is registered only in {source}"))
        .means(format!("this program's loader reads {}, and not that key", vendors.path))
        .fix(format!("{AS_ADMINISTRATOR}{}", reg_add(&vendors.path, library, 0)))
}
