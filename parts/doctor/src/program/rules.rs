//! What only a program's trace shows.

use super::{Confinement, Driver, Launcher, Program};
use crate::advice::Advice;
use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::id::Id;
use crate::knowledge::stem;
use crate::rules::{RAISE_THE_LIMIT, needs_newer_copy, provide_unversioned_loader};
use cl_machine::{Cause, Os, Vendor};

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let Some(program) = facts.program() else { return Vec::new() };
    let Some(process) = &program.process else { return vec![not_seen(facts, program)] };
    if program.drivers.is_empty() && program.loader.is_none() {
        return vec![no_loader(facts, program, process)];
    }
    let mut findings = Vec::new();
    for (index, library) in facts.machine.drivers.iter().enumerate() {
        if let Some(driver) = program.disagrees_on(&library.name) {
            let finding = if driver.loaded {
                loads_only_there(process, driver)
            } else {
                fails_only_there(facts, process, driver)
            };
            findings.push(finding.about_all(facts.subjects_of_driver(index)));
        }
    }
    findings.extend(program.lost.iter().map(|(driver, gpu)| lost(facts, process, driver, *gpu)));
    findings.extend(tries_no_driver(facts, program, process));
    match (program.confinement, program.launcher) {
        (Some(confinement), _) => findings.push(confined(process, confinement)),
        (None, Some(launcher)) => findings.push(
            out_of_reach(program, launcher, "a part of the program")
                .means(format!("this report is only about {process}")),
        ),
        (None, None) => {}
    }
    findings
}

/// For a program that fails, when nothing else is wrong.
pub fn failed_all_the_same(program: &Program) -> Option<Finding> {
    let seen = format!("the program {}, although its drivers loaded", program.ending());
    let finding = Finding::new(Id::ProgramFailed, seen)
        .may_mean("it wants what no device offers, has a list of its own, or fails outside OpenCL")
        .fix("read what it printed; `clinfo-gen check` tests what it needs of a device");
    (program.has_failed() && program.process.is_some() && !program.reaches_no_driver())
        .then_some(finding)
}

fn not_seen(facts: &Facts, program: &Program) -> Finding {
    const ONLY_THE_DOCTOR: &str = "this report is only about the doctor's own process";
    let unseen = |seen: String| Finding::new(Id::ProgramNotSeen, seen).means(ONLY_THE_DOCTOR);
    if let Some(error) = program.other_error.as_ref().filter(|_| program.has_failed()) {
        return Finding::new(Id::ProgramFailed, error.clone())
            .means("the program failed before it came to OpenCL")
            .fix("install a fitting copy of that library, or add its folder to LD_LIBRARY_PATH");
    }
    if let Some(launcher) = program.launcher {
        return out_of_reach(program, launcher, "the program").means(ONLY_THE_DOCTOR);
    }
    let in_its_place =
        "run `clinfo-gen doctor` in the program's place, with its user and its variables";
    if facts.os != Os::Linux {
        return unseen("the doctor can look into a program only on Linux".into()).fix(in_its_place);
    }
    if program.traced.is_empty() {
        let seen = "the program left no trace, so it is static, is setuid or does not use glibc";
        return unseen(seen.into()).fix(in_its_place);
    }
    let seen =
        format!("no process that was traced looked for OpenCL ({})", program.traced.join(", "));
    let finding = Finding::new(Id::ProgramWithoutOpencl, seen);
    if program.has_failed() {
        return finding
            .may_mean("the program failed before it came to OpenCL, or its work was not traced")
            .fix("read what it printed; if that is about OpenCL, name the process that does the work");
    }
    finding
        .may_mean(
            "the program does not use OpenCL with these arguments, or leaves that to a process that \
             runs already, is static, or is started without its variables",
        )
        .fix("turn OpenCL on in the program's settings, or name the process that does the work")
}

/// `what` is the program, or a part of it.
fn out_of_reach(program: &Program, launcher: Launcher, what: &str) -> Finding {
    let seen = format!("{what} runs {}, where the doctor cannot look", launcher.place());
    let (finding, fix) =
        (Finding::new(Id::ProgramNotSeen, seen), launcher.doctor_inside(&program.command));
    if launcher == Launcher::Systemd { finding.fix(fix) } else { finding.fix_by_running(fix) }
}

fn no_loader(facts: &Facts, program: &Program, process: &str) -> Finding {
    let names = program.looked_for.join(" and ");
    let finding = |seen| {
        Finding::new(Id::ProgramLacksLibrary, seen)
            .about(Subject::Search)
            .means("the program has no OpenCL library, and so reaches no driver")
    };
    let Some(own) = &program.own_loader else {
        // The finding about the machine has the fix.
        return finding(format!("{process} looked for {names} in vain")).only_a_clue();
    };
    if let Some(error) = &program.loader_error {
        return finding(format!("{process} cannot load {names}: {error}"))
            .means("the OpenCL library that the program finds first does not fit it")
            .fix(format!("update that library, or take it off the program's search path; the doctor's own is {own}"));
    }
    let finding = finding(format!("{process} looked for {names} in vain; the doctor has {own}"));
    let file = own.rsplit('/').next().unwrap_or(own);
    if program.looked_for.iter().any(|name| name == file) {
        let folder = facts.os.quoted(own.strip_suffix(file).unwrap_or_default());
        finding.fix(format!(
            "if the program is built for this kind of machine, add {folder} to its LD_LIBRARY_PATH; \
             a 32-bit program needs a 32-bit loader and driver"
        ))
    } else if program.looked_for.iter().any(|name| name == "libOpenCL.so") {
        finding.fix(provide_unversioned_loader(facts, own))
    } else {
        finding.fix(format!("have it load {own}, by its settings or by a link of that name"))
    }
}

fn fails_only_there(facts: &Facts, process: &str, driver: &Driver) -> Finding {
    let (error, file) = (
        driver.error.as_deref().unwrap_or_default(),
        driver.at_fault.as_deref().unwrap_or_default(),
    );
    let seen = format!("{} loads for the doctor, but not in {process}: {error}", driver.library);
    // With this driver, the program would not miss those that its variables hide.
    let finding = Finding::new(Id::ProgramDriverFailed, seen).about(Subject::Search);
    let confinement = facts.program().and_then(|program| program.confinement);
    match (&driver.working_copy, &driver.brought_by) {
        (None, _) if matches!(confinement, Some(Confinement::AddressSpace(_))) => finding
            .may_mean("the program's `ulimit -v` leaves too few addresses for the driver")
            .fix(RAISE_THE_LIMIT),
        _ if driver.has_ended_it => finding
            .may_mean("the program and the driver each bring a copy of one library, such as LLVM")
            .fix("read what the program printed, and use a build of it, or a driver, without that copy"),
        (Some(copy), _) if !file.contains('/') => {
            let folder = copy.rsplit_once('/').map_or(".", |(folder, _)| folder);
            finding
                .means(format!("the program does not look where {copy} is"))
                .fix(format!("add {} to the program's LD_LIBRARY_PATH", facts.os.quoted(folder)))
        }
        (Some(copy), Some(bringer)) => finding
            .means(format!(
                "{bringer} had loaded {file} already, so the driver got that in place of {copy}"
            ))
            .fix(needs_newer_copy(facts, file, Some(copy))),
        (Some(copy), None) => finding
            .means(format!("in the program, the driver gets {file} in place of {copy}"))
            .fix(needs_newer_copy(facts, file, Some(copy))),
        (None, _) => finding
            .may_mean(
                "the program has too little address space, is built for another kind of machine, \
                 or has a library that clashes",
            )
            .fix("see whether `ulimit -v` limits it, and whether `file` shows the same machine for both"),
    }
}

fn loads_only_there(process: &str, driver: &Driver) -> Finding {
    let seen = format!("{} loads in {process}, but not for the doctor", driver.library);
    Finding::new(Id::ProgramNotSeen, seen)
        .means("the program brings a library that the driver needs, so its devices were not tested")
        .fix("to test them, add the folder of the program's libraries to LD_LIBRARY_PATH")
}

fn confined(process: &str, confinement: Confinement) -> Finding {
    Finding::new(
        Id::ProgramNotSeen,
        format!("{process} runs {confinement}, and the doctor does not"),
    )
    .means("a driver that loads there may still find no device")
    .fix(confinement.fix())
}

fn lost(facts: &Facts, process: &str, library: &str, gpu: Option<Vendor>) -> Finding {
    let seen = format!("{library} has devices for the doctor, and none for {process}");
    let index = facts.machine.drivers.iter().position(|it| stem(&it.name) == stem(library));
    let finding = Finding::new(Id::ProgramMissesDevice, seen)
        .about(index.map_or(Subject::Search, Subject::Driver))
        .about_all(facts.served_by(library))
        .may_mean(
            "the program's loader, or a variable that it or its wrapper sets, keeps them from it",
        )
        .fix("see what the rows `Differs` name, and the program's own settings");
    let is_wanted = gpu.is_some_and(|vendor| facts.selector.takes_any_gpu_of(vendor));
    if is_wanted { finding.always_a_problem() } else { finding }
}

/// A loader loads its drivers at the first call, and no trace shows whether one was made.
fn tries_no_driver(facts: &Facts, program: &Program, process: &str) -> Option<Finding> {
    let mut registered = facts.machine.drivers.iter();
    if !program.drivers.is_empty() || registered.all(|it| it.causes.iter().any(Cause::is_in_file)) {
        return None;
    }
    let seen = format!("{process} loaded {}, which tried no driver", program.loader.as_ref()?);
    let fix = if program.has_failed() {
        "read what it printed; if it found no platform, see which OCL_ICD_ variables it sets"
    } else {
        "run it with arguments that use OpenCL; if these do, see which OCL_ICD_ variables it sets"
    };
    let finding = Finding::new(Id::ProgramTriesNoDriver, seen)
        .may_mean("it made no OpenCL call, or set a variable such as OCL_ICD_VENDORS itself");
    Some(finding.fix(fix))
}
