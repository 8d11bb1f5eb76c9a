//! The subcommands.

use crate::options::{Command, Format, Options};
use crate::output::{Output, Status, Stop, labelled, say};
use crate::source::{self, NO_DEVICE, Opened};
use cl_inventory::query::{self, Comparison, Condition, Property};
use cl_inventory::{Diagnosis, Origin};
use clap::CommandFactory;
use std::path::{Path, PathBuf};

pub fn run(command: &Command, options: &Options) -> Result<Output, Stop> {
    let is_json = match (options.format(), command) {
        (None, _) | (Some(Format::Markdown), Command::Doctor) => false,
        (Some(Format::Json), _) => true,
        _ => {
            return Err(Stop::unusable(
                "a subcommand's only formats are json and, for doctor, markdown",
            ));
        }
    };
    let mut script = Vec::new();
    match command {
        Command::Get { key } => return get(key.parse()?, options, is_json),
        Command::Check { conditions, count } => {
            return check(conditions, *count as usize, options, is_json);
        }
        Command::Diff { dumps } => return diff(dumps, options, is_json),
        Command::Doctor => return doctor(options),
        Command::Explain { key } => {
            let found = query::explain(key)?;
            return Ok(Output::answer(
                true,
                if is_json { found.to_json() } else { found.to_string() },
            ));
        }
        Command::Completions { shell } => {
            clap_complete::generate(*shell, &mut Options::command(), "clinfo-gen", &mut script)
        }
        Command::Man => clap_mangen::Man::new(Options::command()).render(&mut script)?,
    }
    Ok(Output::answer(true, String::from_utf8_lossy(&script).into()))
}

fn get(property: Property, options: &Options, is_json: bool) -> Result<Output, Stop> {
    let selector = options.selector()?;
    let Opened { whole, status, has_match } = source::open(options, &selector)?;
    if !has_match {
        return Ok(Output { text: String::new(), status });
    }
    let selected = whole.select(&selector);
    let values = query::get(&selected, property);
    values.failures().for_each(|failure| say(&failure));
    if selected.devices().next().is_none() {
        say(NO_DEVICE);
    }
    let text = if is_json { values.to_json() } else { values.to_string() };
    Ok(Output { text, status: if values.is_empty() { status.max(Status::No) } else { status } })
}

fn check(
    conditions: &[String],
    count: usize,
    options: &Options,
    is_json: bool,
) -> Result<Output, Stop> {
    let conditions =
        conditions.iter().map(|text| text.parse()).collect::<Result<Vec<Condition>, _>>()?;
    let selector = options.selector()?;
    let whole = source::open(options, &selector)?.whole;
    let selected = whole.select(&selector);
    let verdict = query::check(&selected, &conditions, count);
    let text = if is_json { verdict.to_json() } else { labelled(&selected, &verdict) };
    // No program would get as far as these devices, so a gate must not open.
    Ok(match verdict.passed() && selected.provisional {
        true => Output { text, status: Status::HasGaps },
        false => Output::answer(verdict.passed(), text),
    })
}

fn diff(dumps: &[PathBuf], options: &Options, is_json: bool) -> Result<Output, Stop> {
    if options.from.is_some() || options.sample || options.or_sample {
        return Err(Stop::unusable("diff reads only the dumps that follow it"));
    }
    let files = dumps.iter().map(|path| dumps_in(path)).collect::<Result<Vec<_>, _>>()?.concat();
    if files.len() < 2 {
        return Err(Stop::unusable("diff needs two dumps or more, or a folder of .json files"));
    }
    let (selector, mut has_matched) = (options.selector()?, false);
    let mut comparison = if options.all { Comparison::of_every_key() } else { Comparison::new() };
    for file in files {
        let selected = source::read(&file)?.select(&selector);
        has_matched |= selector.is_empty() || selected.devices().next().is_some();
        comparison.add(&file.to_string_lossy(), &selected);
    }
    if !has_matched {
        return Err(Stop::no("no device in any dump matches the selection"));
    }
    Ok(Output::answer(
        comparison.all_equal(),
        if is_json { comparison.to_json() } else { comparison.to_string() },
    ))
}

fn dumps_in(path: &Path) -> Result<Vec<PathBuf>, Stop> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries
        .map_err(|cause| Stop::unusable(format!("cannot read {}: {cause}", path.display())))?;
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    });
    files.sort();
    match files.is_empty() {
        true => Err(Stop::unusable(format!("{} has no .json file", path.display()))),
        false => Ok(files),
    }
}

fn doctor(options: &Options) -> Result<Output, Stop> {
    let selector = options.selector()?;
    let whole = source::open(options, &selector)?.whole;
    let diagnosis = match options.from.is_none() && whole.origin == Origin::Live {
        true => source::collector(options)?.diagnose(whole, &selector)?,
        false => Diagnosis::of_dump(whole, &selector),
    };
    let text = match options.format() {
        Some(Format::Json) => diagnosis.to_json(),
        Some(_) => diagnosis.to_markdown(),
        None => options.coloured(&diagnosis),
    };
    Ok(Output::answer(diagnosis.is_healthy(), text))
}
