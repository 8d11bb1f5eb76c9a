//! Set-ups that work, and on which some programs are known to find nothing.

use crate::advice::Advice;
use crate::facts::{Facts, device_title, platform_title};
use crate::finding::Finding;
use crate::id::Id;
use cl_machine::{DeviceClass, Platform, RegisteredBy};

pub fn judge(facts: &Facts) -> Vec<Finding> {
    [no_unversioned_loader(facts), rusticl_without_doubles(facts), first_platform(facts)]
        .into_iter()
        .flatten()
        .collect()
}

fn no_unversioned_loader(facts: &Facts) -> Option<Finding> {
    // A program's trace shows which names it asks for.
    if !facts.has_loader() || !facts.linux()?.lacks_unversioned_loader || facts.program().is_some()
    {
        return None;
    }
    let fix = provide_unversioned_loader(facts, &facts.machine.loader.name);
    let finding = Finding::new(Id::NoUnversionedLibrary, "no libOpenCL.so is on the library path")
        .means("a program that opens that name, and not libOpenCL.so.1, finds no OpenCL")
        .needs_no_fix(format!("for such a program, {fix}"));
    Some(finding)
}

/// How to have `loader` found as `libOpenCL.so`.
pub fn provide_unversioned_loader(facts: &Facts, loader: &str) -> String {
    format!(
        "install {}, or run `ln -s {} libOpenCL.so` in a folder that is in its LD_LIBRARY_PATH",
        facts.distribution().software("loader-link"),
        facts.os.quoted(loader)
    )
}

fn rusticl_without_doubles(facts: &Facts) -> Option<Finding> {
    let (_, device) = facts.selected.pairs().find(|(platform, device)| {
        platform.name() == "rusticl" && device.supports("cl_khr_fp64") == Some(false)
    })?;
    let name = "RUSTICL_FEATURES";
    let remark = if facts.variable(name).is_some_and(|value| value.contains("fp64")) {
        format!(
            "this Mesa or this device does not honour {name}=fp64, so such a program needs another"
        )
    } else {
        format!(
            "for such a program, try `{}`, which old releases ignore",
            facts.os.set(name, "fp64")
        )
    };
    let seen = format!("{} has no cl_khr_fp64 under rusticl", device_title(device));
    let finding = Finding::new(Id::RusticlWithoutDoubles, seen)
        .means("a program that needs double precision passes over it")
        .needs_no_fix(remark);
    Some(finding)
}

fn first_platform(facts: &Facts) -> Option<Finding> {
    let has_gpu = |platform: &&Platform| {
        platform.devices.iter().any(|device| device.id.class == Some(DeviceClass::Gpu))
    };
    let first = facts.machine.platforms.first().filter(|first| first.index == 0)?;
    let with_gpu = facts.machine.platforms.iter().find(has_gpu).filter(|it| it.index != 0)?;
    let is_unknown = first.devices.iter().any(|device| device.id.class.is_none());
    // The drivers of such a program were asked in an order of the doctor's making.
    let is_reordered = facts.program().is_some_and(|program| program.steers_itself);
    let is_whole = !(facts.is_partial() || facts.machine.is_selection || facts.machine.provisional);
    if is_unknown || is_reordered || !is_whole {
        return None;
    }
    let mut seen = format!("the first platform, {}, has no GPU", platform_title(first));
    let mut fix = format!("have the program choose {}", platform_title(with_gpu));
    let driver_of = |platform: &Platform| facts.machine.drivers.get(platform.driver?);
    if let (Some(driver), Some(gpus_driver)) = (driver_of(first), driver_of(with_gpu))
        && let Some(RegisteredBy::Variable(name)) = &driver.registered_by
        && driver.name != gpus_driver.name
    {
        seen += &format!(", and {name} put it there");
        // Unsetting the variable would drop every driver that nothing else registers.
        fix += &format!(", or put {} first in {name}", gpus_driver.name);
    }
    let finding = Finding::new(Id::FirstPlatformWithoutGpu, seen)
        .means("a program that asks only the first platform for a GPU gets none");
    Some(finding.fix(format!("if a program finds no GPU, {fix}")))
}
