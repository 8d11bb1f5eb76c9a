//! Under the name `clinfo`, flags mean what they mean to clinfo.

use crate::output::{Stop, say};
use std::ffi::OsString;
use std::path::Path;

/// Our arguments for what was typed. Under our own name they are the same.
pub fn translate(arguments: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, Stop> {
    let arguments = Vec::from_iter(arguments);
    let program = arguments
        .first()
        .and_then(|path| Path::new(path).file_stem()?.to_str())
        .unwrap_or_default();
    let mut is_raw = program.contains("clinfo") && program.contains("raw");
    if program != "clinfo" && !is_raw {
        return Ok(arguments);
    }
    let (mut ours, mut is_json, mut wants_refused) = (Vec::new(), false, false);
    for argument in arguments {
        match argument.to_str().unwrap_or_default() {
            "--json" => is_json = true,
            "--raw" => is_raw = true,
            "--human" => is_raw = false,
            // We always ask every key.
            "-a" | "--all-props" => {}
            "-A" | "--always-all-props" => wants_refused = true,
            "-v" => ours.push("--version".into()),
            "-?" => ours.push("--help".into()),
            flag @ ("--offline" | "--null-platform") => {
                return Err(Stop::unusable(format!("clinfo's {flag} is not supported")));
            }
            _ => ours.push(argument),
        }
    }
    ours.extend(
        is_json.then_some("--format=clinfo-json").or(is_raw.then_some("--raw")).map(Into::into),
    );
    let has =
        |flags: &[&str]| ours.iter().any(|argument| flags.iter().any(|flag| argument == flag));
    if wants_refused && has(&["--raw", "--prop"]) && !has(&["-l", "--list"]) {
        ours.extend(["--all", "--only=loader,platform,device"].map(Into::into));
    } else if wants_refused {
        say("-A shows refused keys only with --raw; `clinfo-gen --all` has them too");
    }
    Ok(ours)
}
