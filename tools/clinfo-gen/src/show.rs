//! With no subcommand: the machine, in one of the formats.

use crate::options::{Format, Options};
use crate::output::{Output, Status, Stop, labelled, say};
use crate::source::{self, NO_DEVICE, Opened};
use cl_inventory::format::{self, ClinfoKeys};

pub fn show(options: &Options) -> Result<Output, Stop> {
    let (chosen, selector, keys) = (options.format(), options.selector()?, clinfo_keys(options)?);
    if options.verbosity() > 2 && chosen == Some(Format::Lsplatform) {
        say("lsplatform has the verbosities 0, 1 and 2; using 0");
    }
    let shows_any_kind =
        !options.list && matches!(chosen, None | Some(Format::Json | Format::ClinfoJson));
    if !options.only.is_empty() && !shows_any_kind {
        return Err(Stop::unusable("--only does not go with a format whose keys are fixed"));
    }
    let Opened { whole, mut status, .. } = source::open(options, &selector)?;
    // With gaps, the output is whole and valid even if nothing matched.
    if status == Status::No && chosen != Some(Format::CtsList) {
        return Ok(Output { text: String::new(), status });
    }
    let picked = matches!(chosen, Some(Format::CtsList | Format::CtsJson))
        .then(|| whole.pick(&selector))
        .flatten();
    let mut shown = if chosen == Some(Format::CtsList) { whole } else { whole.select(&selector) };
    if !options.only.is_empty() {
        shown.retain(&options.only);
    }
    if !options.prop.is_empty() && status == Status::Done && !keys.takes_any(&shown) {
        return Err(Stop::no(format!(
            "no key with an answer has {} in its name",
            options.prop.join(" or ")
        )));
    }
    if shown.devices().next().is_none()
        && matches!(chosen, Some(Format::Summary | Format::CtsJson | Format::Json))
    {
        say(NO_DEVICE);
    }
    let label = |text: &dyn std::fmt::Display| labelled(&shown, text);
    let text = match chosen {
        None if options.list => label(&format::clinfo_list(&shown, options.raw)),
        None if options.raw || !options.prop.is_empty() => {
            label(&format::clinfo_raw(&shown, &keys))
        }
        None if options.all => options.coloured(format::listing(&shown)),
        None => options.coloured(format::overview(&shown)),
        Some(Format::Json) => shown.to_json(),
        Some(Format::Markdown) => format::markdown(&shown).to_string(),
        Some(Format::ClinfoJson) => format::clinfo_json(&shown, &keys).to_string(),
        Some(Format::Summary) => label(&format::summary(&shown)),
        Some(Format::DeviceInfo) => label(&format::device_info(&shown)),
        Some(Format::Lsplatform) => label(&format::lsplatform(&shown, options.verbosity())),
        Some(Format::Urinfo) => label(&format::urinfo(&shown, options.verbosity() > 0)),
        Some(Format::Easycl) => label(&format::easycl(&shown)),
        Some(Format::CtsList) => label(&format::cts_list(&shown, picked.as_ref())),
        Some(Format::CtsJson) => match &picked {
            Some(record) => format::cts_json(record).to_string(),
            None => {
                status = status.max(Status::No);
                "{}".into()
            }
        },
    };
    Ok(Output { text, status })
}

fn clinfo_keys(options: &Options) -> Result<ClinfoKeys, Stop> {
    if !options.prop.is_empty()
        && options.format().is_some_and(|format| format != Format::ClinfoJson)
    {
        return Err(Stop::unusable(
            "--prop goes only with --raw and --format clinfo-json; see `clinfo-gen get`",
        ));
    }
    let keys = options.prop.iter().fold(ClinfoKeys::default(), |keys, part| keys.containing(part));
    Ok(if options.all { keys.with_refused() } else { keys })
}
