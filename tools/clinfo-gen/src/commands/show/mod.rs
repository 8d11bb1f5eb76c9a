//! With no subcommand: the machine, in one of the views.

mod view;

use crate::options::Selection;
use crate::output::{Output, Screen, Status, Stop, labelled, say};
use crate::source::{Files, NO_DEVICE, Opened, Request, SourceOptions, notices};
use cl_machine::{DeviceRecord, Inventory, Kind, Selector};
use cl_views::Summary;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;
use view::{View, ViewOptions};

const EXAMPLES: &str = "\
Examples:
  # An overview of this machine
  clinfo-gen
  # Does my GPU work, and if not, why?
  clinfo-gen doctor
  # Save everything, and read it on another machine
  clinfo-gen --all --json -o dump.json
  clinfo-gen dump.json
  # A row for each device of many machines
  clinfo-gen list fleet/
  # Answers for scripts
  clinfo-gen get global_mem_size --filter gpu
  clinfo-gen check 'version >= 3.0' cl_khr_fp64

Exit status:
  0  done
  1  the answer is no
  2  bad usage or input
  3  a driver crashed or stalled: the output has gaps";

const SHORT_HELP: &str = "\
Examples:
  clinfo-gen                            an overview of this machine
  clinfo-gen doctor                     does my GPU work, and if not, why?
  clinfo-gen --all --json -o dump.json  save everything, to read it elsewhere

--help has every option and format, and each command has a --help of its own.";

const LIST_EXAMPLES: &str = "\
Examples:
  # The devices of this machine
  clinfo-gen list
  # The GPUs in a folder of dumps and reports
  clinfo-gen list fleet/ --filter gpu";

pub fn short_help() -> &'static str {
    SHORT_HELP
}

pub fn long_help() -> String {
    format!("{}\n{EXAMPLES}", view::formats_help())
}

#[derive(Default, clap::Args)]
pub struct Show {
    /// A dump or a saved report to show, in place of this machine
    #[arg(value_name = "FILE", conflicts_with_all = ["from", "sample", "or_sample"])]
    pub files: Vec<PathBuf>,

    #[command(flatten)]
    view: ViewOptions,

    /// With --all: just these kinds, such as device,kernel
    #[arg(long, value_name = "KINDS", value_delimiter = ',', requires = "all")]
    #[arg(value_parser = kind(), hide_possible_values = true, hide_short_help = true)]
    only: Vec<Kind>,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    source: SourceOptions,
}

#[derive(clap::Args)]
#[command(after_help = LIST_EXAMPLES, mut_arg("from", SourceOptions::taking_many))]
pub struct List {
    /// Dumps, saved reports or folders of them, in place of this machine
    #[arg(value_name = "SOURCE", conflicts_with_all = ["sample", "or_sample"])]
    files: Vec<PathBuf>,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    source: SourceOptions,
}

impl List {
    pub fn run(self, screen: Screen) -> Result<Output, Stop> {
        let Self { files, selection, source } = self;
        Show { files, view: ViewOptions::summary(), only: Vec::new(), selection, source }
            .run(screen)
    }
}

impl Show {
    pub fn run(mut self, screen: Screen) -> Result<Output, Stop> {
        self.source.from.append(&mut self.files);
        let view = self.view.view()?;
        if !self.only.is_empty() && !view.shows_any_kind() {
            return Err(Stop::unusable("--only does not go with a format whose keys are fixed"));
        }
        let request = self.request(&view)?;
        if matches!(view, View::Summary)
            && let Some(files) = self.source.many()?
        {
            return Ok(summary_of_files(&files, &request.selector, screen));
        }
        let source = self.source.one()?;
        let Opened { mut whole, mut status, has_match } = source.open(&request)?;
        if matches!(view, View::Markdown) && source.gave_this_machine(&whole) {
            whole.system = Some(cl_doctor::this_system());
        }
        if self.view.v > 0 {
            notices::say_unread_rows(&whole);
        }
        if matches!(view, View::Overview | View::ClinfoList { .. } | View::ClinfoListJson) {
            notices::say_what_empty_drivers_printed(&whole);
        }
        // That list has every device, and only marks the selected one.
        let lists_all = matches!(view, View::CtsList);
        // With gaps, the output is whole and valid even if nothing matched.
        if status == Status::No && !lists_all {
            return Ok(Output::nothing(status));
        }

        let picked = whole.pick(&request.selector);
        let mut shown = if lists_all { whole } else { whole.select(&request.selector) };
        if !self.only.is_empty() {
            shown.retain(&self.only);
        }
        let parts = &self.view.prop;
        if !parts.is_empty() && status == Status::Done && !self.view.clinfo_keys().takes_any(&shown)
        {
            let parts = parts.join(" or ");
            return Err(Stop::no(format!("no key with an answer has {parts} in its name")));
        }
        if picked.is_none() && matches!(view, View::Summary | View::CtsJson | View::Json) {
            say(NO_DEVICE);
        }
        let lacks_its_device = picked.is_none() && matches!(view, View::CtsJson);
        if lacks_its_device {
            status = status.max(Status::No);
        }
        let text = render(&view, &shown, picked.as_ref(), screen);
        let is_result = has_match && !lacks_its_device && !text.is_empty();
        Ok(Output { text, status, is_result })
    }

    fn request(&self, view: &View) -> Result<Request, Stop> {
        let mut request = Request::new(self.selection.selector()?, self.view.all);
        if matches!(view, View::Images) {
            request.kinds = [Kind::BASIC, &[Kind::ImageFormats]].concat();
        }
        if !self.only.is_empty() {
            request.kinds = self.only.clone();
            if request.selector.reads_names() {
                request.kinds.extend([Kind::Platform, Kind::Device]);
            }
        }
        Ok(request)
    }
}

fn summary_of_files(files: &Files, selector: &Selector, screen: Screen) -> Output {
    let mut summary = Summary::default();
    let mut has_match = selector.is_empty();
    let tally = files.read_each(selector, |name, machine| {
        let selected = machine.select(selector);
        has_match |= selected.devices().next().is_some();
        summary.add(name, &selected);
    });
    let status = Status::of_listing(tally.has_gaps, has_match);
    let text = screen.render(summary);
    Output { text, status: tally.status(status), is_result: has_match && tally.read > 0 }
}

/// `picked` is the device for the views that show or mark just one.
fn render(view: &View, shown: &Inventory, picked: Option<&DeviceRecord>, screen: Screen) -> String {
    match view {
        View::Overview => screen.render(cl_views::overview(shown)),
        View::Listing => screen.render(cl_views::listing(shown)),
        View::Summary => labelled(shown, screen.render(cl_views::summary(shown))),
        View::Markdown => cl_views::markdown(shown).to_string(),
        View::Html => cl_doctor::html(shown).to_string(),
        View::Images => screen.render(cl_views::image_formats(shown)),
        View::Json => shown.to_json(),
        View::ClinfoList { raw } => labelled(shown, cl_views::clinfo_list(shown, *raw)),
        View::ClinfoListJson => cl_views::clinfo_list_json(shown).to_string(),
        View::ClinfoRaw(keys) => labelled(shown, cl_views::clinfo_raw(shown, keys)),
        View::ClinfoJson(keys) => cl_views::clinfo_json(shown, keys).to_string(),
        View::DeviceInfo => labelled(shown, cl_views::device_info(shown)),
        View::Lsplatform { verbosity } => labelled(shown, cl_views::lsplatform(shown, *verbosity)),
        View::Urinfo { verbose } => labelled(shown, cl_views::urinfo(shown, *verbose)),
        View::Easycl => labelled(shown, cl_views::easycl(shown)),
        View::CtsList => labelled(shown, cl_views::cts_list(shown, picked)),
        View::CtsJson => {
            picked.map_or("{}".into(), |device| cl_views::cts_json(device).to_string())
        }
    }
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    let spellings = |name: &'static str| PossibleValue::new(name).alias(name.replace('_', "-"));
    PossibleValuesParser::new(Kind::ALL.iter().map(|kind| spellings(kind.name())))
        .try_map(|name| Kind::from_name(&name.replace('-', "_")).ok_or("no such kind"))
}
