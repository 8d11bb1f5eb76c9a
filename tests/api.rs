//! Programs written against the first release keep compiling: the public API only grows.
//!
//! `fixtures/released/` lists that release's API, as the crate `public-api` prints it. The lists
//! never change. Key enums have their numbers there, and typed keys their types.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

const CL_INFO: &str = include_str!("fixtures/released/cl-info.txt");
const CL_INVENTORY: &str = include_str!("fixtures/released/cl-inventory.txt");
/// Released lines that rustdoc now prints otherwise, although no program can tell.
const RESPELT: [(&str, &str); 3] = [
    // Each of the two traits implied the other, and still `Query` implies `Call`.
    ("InfoExt::Query: cl_info::live::function::Call", "InfoExt::Query: cl_info::Query"),
    // Their fields were private, and still are.
    ("struct cl_inventory::Error(_)", "struct cl_inventory::Error"),
    ("struct cl_inventory::query::Explanation(_)", "struct cl_inventory::query::Explanation"),
];

#[test]
#[ignore = "needs the toolchain whose rustdoc JSON `public-api` reads"]
fn all_that_was_released_is_still_there() {
    let mut released = [CL_INFO, CL_INVENTORY].concat();
    for (then, now) in RESPELT {
        released = released.replace(then, now);
    }
    let current = [current_api("cl-info"), current_api("cl-inventory")].join("\n");
    let lost = lost_lines(&released, &current);
    assert!(lost.is_empty(), "released, and now gone or changed:\n{}", lost.join("\n"));
}

#[test]
fn a_private_module_may_move_but_a_public_one_may_not() {
    let released = "pub fn cl_info::device::f() -> cl_info::table::KeyInfo";
    let moved_type = "pub fn cl_info::device::f() -> cl_info::table::keys::KeyInfo";
    let moved_function = "pub fn cl_info::platform::f() -> cl_info::table::KeyInfo";
    let other_type = "pub fn cl_info::device::f() -> cl_info::table::Command";
    assert!(lost_lines(released, moved_type).is_empty());
    assert_eq!(lost_lines(released, moved_function), [released]);
    assert_eq!(lost_lines(released, other_type), [released]);
}

fn current_api(package: &str) -> String {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("api");
    let status = Command::new(env!("CARGO"))
        .args(["rustdoc", "--quiet", "--lib", "--all-features", "--package", package])
        .arg("--target-dir")
        .arg(&target)
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .env("RUSTC_BOOTSTRAP", "1")
        .status();
    assert!(status.unwrap().success());
    let json = target.join(format!("doc/{}.json", package.replace('-', "_")));
    let builder = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
    builder.build().unwrap().to_string()
}

/// The lines of `released` that `current` lacks.
fn lost_lines<'a>(released: &'a str, current: &str) -> Vec<&'a str> {
    let both = CL_INFO.lines().chain(CL_INVENTORY.lines());
    let modules: HashSet<_> = both.filter_map(|line| line.strip_prefix("pub mod ")).collect();
    let current: HashSet<_> = current.lines().map(|line| public_paths(line, &modules)).collect();
    released.lines().filter(|line| !current.contains(&public_paths(line, &modules))).collect()
}

/// `line` with only the released modules left in its paths. rustdoc names a type by the module
/// that defines it, which no user sees.
fn public_paths(line: &str, modules: &HashSet<&str>) -> String {
    let is_in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':');
    let mut result = String::new();
    for path in line.split_inclusive(|c| !is_in_path(c)) {
        let segments: Vec<_> = path.split("::").collect();
        let krate = segments[0];
        result.push_str(krate);
        for (position, segment) in segments.iter().enumerate().skip(1) {
            let is_module =
                position + 1 < segments.len() && segment.starts_with(char::is_lowercase);
            if !is_module || modules.contains(format!("{krate}::{segment}").as_str()) {
                result.push_str("::");
                result.push_str(segment);
            }
        }
    }
    result
}
