//! The two properties of reading: damage gives no wrong value, and harmless changes lose none.
//!
//! Each format gets a few dozen seeds. `PASTES=10000 cargo test --test cli properties` runs more.

use super::pasting::*;
use super::*;
use cl_inventory::{Answers, Platform};

/// How many texts each format gets.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("PASTES").map_or(usual, |count| count.parse().unwrap())
}

/// The first answer of `part` that `whole` lacks or has with another value.
fn wrong_answer(part: &Answers, whole: &Answers) -> Option<String> {
    part.iter().find_map(|(key, answer)| {
        let is_true = |truth| truth == answer || spelling(key, truth) == spelling(key, answer);
        (!whole.get(key.id()).is_some_and(is_true))
            .then(|| format!("{}: {answer:.200}", key.name()))
    })
}

/// What `read` says that is not so. Its numbers may have shifted, but not its order.
fn untruth(read: &Inventory, truth: &Inventory) -> Option<String> {
    let mut left = truth.pairs();
    for (platform, device) in read.pairs() {
        let mut faults = Vec::new();
        let is_true = left.any(|(true_platform, true_device)| {
            let wrong_object = device.objects.iter().find_map(|object| {
                let Some(whole) = true_device.objects.iter().find(|it| it.kind == object.kind)
                else {
                    return Some(format!("the object {}", object.kind));
                };
                let has_other_formats =
                    !object.formats.is_empty() && object.formats != whole.formats;
                wrong_answer(&object.answers, &whole.answers)
                    .or(has_other_formats.then(|| "image formats".into()))
            });
            let fault = wrong_answer(&device.answers, &true_device.answers)
                .or_else(|| wrong_answer(&platform.answers, &true_platform.answers))
                .or(wrong_object);
            faults.extend(fault.clone());
            fault.is_none()
        });
        if !is_true {
            return Some(format!(
                "device {}:{} is none of the machine's: {faults:?}",
                platform.index, device.index
            ));
        }
    }
    let is_true = |platform: &&Platform| {
        truth.platforms.iter().any(|it| wrong_answer(&platform.answers, &it.answers).is_none())
    };
    if let Some(platform) = read.platforms.iter().find(|platform| !is_true(platform)) {
        return Some(format!("platform {} is none of the machine's", platform.index));
    }
    wrong_answer(&read.loader.answers, &truth.loader.answers)
}

fn is_whole(report: &Inventory) -> bool {
    report.import.as_ref().is_none_or(|import| !import.is_cut_short)
}

/// Where a text is kept for a person to look at.
fn kept(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.txt"))
}

fn describe(name: &str, seed: u64, changes: &[&str], fault: &str, text: &[u8]) -> String {
    let path = kept(&format!("{name}-{seed}"));
    std::fs::write(&path, text).unwrap();
    format!("{} {changes:?}: {fault:.400}", path.display())
}

/// A line for each seed whose damage to `text` gives something untrue.
pub fn faults_of_damage(
    name: &str,
    text: &str,
    truth: &Inventory,
    seeds: std::ops::Range<u64>,
) -> Vec<String> {
    // A list has no count, so nothing tells of platforms after the last that it shows.
    let has_count = truth.import.as_ref().is_none_or(|it| it.format != ReportFormat::ClinfoList);
    let mut faults = Vec::new();
    for seed in seeds {
        let (damaged, kinds) = damaged(text, &mut Dice::new(seed));
        let Ok(report) = Inventory::read(damaged.as_bytes()) else { continue };
        let lacks_devices = report.devices().count() < truth.devices().count();
        let fault = untruth(&report, truth)
            .or((lacks_devices && has_count && is_whole(&report)).then(|| "called whole".into()));
        faults.extend(fault.map(|fault| describe(name, seed, &kinds, &fault, damaged.as_bytes())));
    }
    faults
}

/// A line for each seed whose harmless changes to `text` change what it is read as.
pub fn faults_of_harmless_changes(
    name: &str,
    text: &str,
    seeds: std::ops::Range<u64>,
) -> Vec<String> {
    let summary = |report: &Inventory| {
        let import = report.import.as_ref().map(|it| (it.format.clone(), it.other_reports));
        let counts = |answers: &Answers| answers.iter().count();
        let devices = report.devices().map(|device| {
            let objects = device.objects.iter().map(|it| counts(&it.answers) + it.formats.len());
            counts(&device.answers) + objects.sum::<usize>()
        });
        let platforms = Vec::from_iter(report.platforms.iter().map(|it| counts(&it.answers)));
        (
            import,
            is_whole(report),
            counts(&report.loader.answers),
            platforms,
            Vec::from_iter(devices),
        )
    };
    let truth = read(text);
    let mut faults = Vec::new();
    for seed in seeds {
        let (bytes, changes) = harmlessly_changed(text, &mut Dice::new(seed));
        let fault = match Inventory::read(&bytes[..]) {
            Err(error) => Some(error.to_string()),
            Ok(report) if summary(&report) != summary(&truth) => {
                Some(format!("{:?}, not {:?}", summary(&report), summary(&truth)))
            }
            Ok(report) => untruth(&report, &truth),
        };
        faults
            .extend(fault.map(|fault| {
                describe(&format!("{name}-harmless"), seed, &changes, &fault, &bytes)
            }));
    }
    faults
}

#[track_caller]
pub fn assert_none(faults: &[String]) {
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(12)].join("\n")
    );
}

/// Other tests hold the undamaged text to the drivers' own values.
fn check(name: &str) {
    let (_, _, text) = every_kind_of_report().into_iter().find(|it| it.0 == name).unwrap();
    std::fs::write(kept(name), &text).unwrap();
    // A few rows of an overview can pass for clinfo's, and then give more keys than all of it.
    let truth =
        if name.ends_with("overview") { read(recorded(&MACHINE).to_string()) } else { read(&text) };
    let mut faults = faults_of_damage(name, &text, &truth, seeds(40));
    faults.extend(faults_of_harmless_changes(name, &text, seeds(12)));
    assert_none(&faults);
}

macro_rules! for_each_format {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

for_each_format!(
    clinfo,
    clinfo_raw,
    amd_clinfo,
    clinfo_list,
    clinfo_raw_list,
    clinfo_json,
    overview,
    narrow_overview,
    listing,
    markdown,
    dump
);
