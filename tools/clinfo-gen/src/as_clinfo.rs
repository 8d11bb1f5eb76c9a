//! Under the name `clinfo`, flags mean what they mean to clinfo.

use crate::output::{Stop, say};
use std::ffi::OsString;
use std::path::Path;

/// Our arguments for what was typed. Under our own name they are the same.
pub fn translate(arguments: Vec<OsString>) -> Result<Vec<OsString>, Stop> {
    let program = arguments.first().and_then(|path| Path::new(path).file_stem()?.to_str());
    let program = program.unwrap_or_default().to_ascii_lowercase();
    let mut is_raw = program.contains("clinfo") && program.contains("raw");
    if program != "clinfo" && !is_raw {
        return Ok(arguments);
    }

    let mut ours = Vec::new();
    let mut is_json = false;
    let mut wants_refused_keys = false;
    for argument in arguments {
        match argument.to_str().unwrap_or_default() {
            "--json" => is_json = true,
            "--raw" => is_raw = true,
            "--human" => is_raw = false,
            // We always ask every key.
            "-a" | "--all-props" => {}
            "-A" | "--always-all-props" => wants_refused_keys = true,
            "-l" => ours.push("--list".into()),
            "-v" => ours.push("--version".into()),
            "-?" => ours.push("--help".into()),
            flag @ ("--offline" | "--null-platform") => {
                return Err(Stop::unusable(format!("clinfo's {flag} is not supported")));
            }
            _ => ours.push(argument),
        }
    }

    if is_json {
        ours.push("--format=clinfo-json".into());
    } else if is_raw {
        ours.push("--raw".into());
    }
    if wants_refused_keys {
        let has = |flag: &str| ours.iter().any(|argument| argument == flag);
        if (has("--raw") || has("--prop")) && !has("--list") {
            ours.extend(["--all".into(), "--only=loader,platform,device".into()]);
        } else {
            say("-A shows refused keys only with --raw; `clinfo-gen --all` has them too");
        }
    }
    Ok(ours)
}
