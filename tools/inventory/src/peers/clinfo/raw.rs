use super::{ClinfoKeys, spelling};
use crate::model::Scope;
use crate::model::{Answers, Platform};
use cl_info::{platform, printable};
use std::fmt::{self, Display, Formatter};

/// `clinfo --raw`. As there, a selection of devices or of keys leaves out the counts.
pub fn clinfo_raw<'a>(scope: impl Into<Scope<'a>>, keys: &ClinfoKeys) -> impl Display {
    let scope = scope.into();
    fmt::from_fn(move |f| {
        let has_all_keys = keys.parts.is_empty();
        let is_whole = has_all_keys && scope.machine.is_some_and(|machine| !machine.is_selection);
        if is_whole {
            writeln!(f, "{:50}{}", "#PLATFORMS", scope.platforms.len())?;
        }
        for owner in scope.platforms.iter().filter(|_| is_whole || !has_all_keys) {
            rows(f, "", keys, &owner.answers)?;
            f.write_str(if is_whole { "\n" } else { "" })?;
        }
        let longest =
            scope.platforms.iter().map(|owner| suffix(owner).len()).max().unwrap_or_default();
        let most = scope.platforms.iter().map(|owner| owner.listed).max().unwrap_or_default();
        let width = longest.min(64) + format!("[/{most}]  ").len();
        for owner in scope.platforms {
            let prefix = |device: &dyn Display| {
                format!("{:width$}", format!("[{}/{device}]", suffix(owner)))
            };
            if has_all_keys {
                row(f, &prefix(&'*'), "CL_PLATFORM_NAME", &owner.answers.shown(platform::NAME))?;
            }
            if is_whole {
                writeln!(f, "{}{:50}{}", prefix(&'*'), "#DEVICES", owner.devices.len())?;
            }
            for (position, each) in owner.devices.iter().enumerate() {
                f.write_str(if is_whole && position > 0 { "\n" } else { "" })?;
                rows(f, &prefix(&each.index), keys, &each.answers)?;
            }
            f.write_str(if is_whole { "\n" } else { "" })?;
        }
        let loader = scope.machine.filter(|_| is_whole || !has_all_keys);
        loader.iter().try_for_each(|machine| rows(f, "[OCLICD/*] ", keys, &machine.loader.answers))
    })
}

fn suffix(owner: &Platform) -> String {
    match owner.answers.value(platform::ICD_SUFFIX_KHR.info()) {
        Some(suffix) => suffix.to_string(),
        None => format!("P{}", owner.index),
    }
}

fn rows(f: &mut Formatter, prefix: &str, keys: &ClinfoKeys, answers: &Answers) -> fmt::Result {
    keys.of(answers).try_for_each(|(name, key, answer)| match answer.value() {
        Ok(value) => row(f, prefix, name, &spelling::text(key, value)),
        Err(failure) => row(f, prefix, name, &format!("<error: {failure}>")),
    })
}

fn row(f: &mut Formatter, prefix: &str, name: &str, text: &str) -> fmt::Result {
    writeln!(f, "{prefix}  {name:46}  {}", printable(text))
}
