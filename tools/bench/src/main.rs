//! The benchmark. It expects `clinfo-gen` and the replay driver beside itself, and clinfo and jq
//! on `PATH`.

mod bare;
mod fleet;
#[allow(unsafe_code)]
mod measure;
#[allow(unsafe_code)]
mod one_kernel;

use cl_inventory::{Inventory, Kind};
use measure::{Case, side_by_side};
use std::env::{self, consts};
use std::fs;
use std::path::Path;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const FORMATS: [&str; 12] = [
    "summary",
    "markdown",
    "html",
    "images",
    "json",
    "clinfo-json",
    "device-info",
    "lsplatform",
    "urinfo",
    "easycl",
    "cts-list",
    "cts-json",
];

fn main() -> Result {
    let arguments = Vec::from_iter(env::args().skip(1));
    let scratch = tempfile::tempdir;
    match arguments.first().map(String::as_str) {
        Some("floor") => bare::floor(),
        Some("in-process") => bare::in_process(),
        Some("measure") => measure::measure(&arguments[1..]),
        Some("query") => bare::scalar_query(),
        Some("one-kernel") => one_kernel::run(),
        Some("one-build") => one_kernel::build(arguments.get(1).ok_or("no file")?),
        Some("live") => live(),
        Some("build") => {
            build(scratch()?.path(), arguments.get(1).ok_or("build needs a .cl file")?)
        }
        Some("doctor") => doctor(scratch()?.path()),
        Some("dumps") => dumps(scratch()?.path()),
        Some("fleet") => fleet::run(scratch()?.path()),
        None => {
            live()?;
            doctor(scratch()?.path())?;
            dumps(scratch()?.path())?;
            fleet::run(scratch()?.path())
        }
        Some(other) => Err(format!(
            "{other}? The parts are `live`, `doctor`, `build FILE`, `query`, `dumps` and `fleet`"
        )
        .into()),
    }
}

fn live() -> Result {
    let ours =
        ["", "--json", "-l", "get name", "check", "doctor --no-run", "--all"].map(Case::ours);
    let theirs = ["", "--json", "-l", "-a"].map(|arguments| Case::new("clinfo", arguments));
    let cases = [Case::bare("floor")].into_iter().chain(ours).chain(theirs);
    side_by_side("This machine's drivers", &Vec::from_iter(cases), 101)?;
    bare::scalar_query()
}

/// Both work the first device. The small program would fill the user's caches, so it gets others.
fn doctor(caches: &Path) -> Result {
    let cases = [Case::bare("one-kernel"), Case::ours("doctor --filter 0")];
    let cases =
        cases.map(|case| case.with("XDG_CACHE_HOME", caches).with("CUDA_CACHE_PATH", caches));
    side_by_side("Proving that a device computes", &cases, 21)?;

    // PoCL's names for its CPU device are `pthread` up to release 3, and `cpu` after that.
    let name = env::var("POCL_DEVICES").unwrap_or_else(|_| "pthread".into());
    let cases = [1, 8].map(|count| {
        let case = Case::ours("doctor").with("POCL_DEVICES", vec![&*name; count].join(" "));
        case.noting(&format!("{count} of PoCL's devices"))
    });
    side_by_side("Equal devices", &cases, 7)
}

fn build(caches: &Path, file: &str) -> Result {
    let cases =
        [Case::bare(&format!("one-build {file}")), Case::ours(&format!("build {file} --filter 0"))];
    let cases =
        cases.map(|case| case.with("XDG_CACHE_HOME", caches).with("CUDA_CACHE_PATH", caches));
    side_by_side("Building one file", &cases, 11)
}

fn dumps(folder: &Path) -> Result {
    let mut sample = Inventory::sample();
    sample.origin = cl_inventory::Origin::Live;
    env::set_current_dir(folder)?;
    fs::write("gpu.json", sample.to_json())?;
    let options = FORMATS.map(|format| format!("--format {format}"));
    let options = ["", "--all", "--raw", "doctor"].map(String::from).into_iter().chain(options);
    let cases = options.map(|options| Case::ours(&format!("--from gpu.json {options}")));
    side_by_side(
        "A dump of one GPU",
        &Vec::from_iter(cases.chain([Case::ours("explain name")])),
        21,
    )?;

    let mut cases = Vec::new();
    sample.retain(Kind::BASIC);
    let driver = env::current_exe()?.with_file_name(format!(
        "{}cl_replay{}",
        consts::DLL_PREFIX,
        consts::DLL_SUFFIX
    ));
    for count in [1, 8, 80, 800] {
        let mut many = sample.clone();
        many.platforms[0].devices = vec![sample.platforms[0].devices[0].clone(); count];
        many.platforms[0]
            .devices
            .iter_mut()
            .enumerate()
            .for_each(|(index, device)| device.index = index);
        let dump = format!("{count}.json");
        fs::write(&dump, many.to_json())?;
        let replayed = |case: Case| {
            case.with("OPENCL_DYLIB_PATH", &driver)
                .with("CL_REPLAY", &dump)
                .noting(&format!("{count} replayed"))
        };
        cases.extend((count == 1).then(|| replayed(Case::bare("in-process"))));
        cases.push(replayed(Case::ours("--json")));
    }
    side_by_side("Isolation and growth", &cases, 5)
}
