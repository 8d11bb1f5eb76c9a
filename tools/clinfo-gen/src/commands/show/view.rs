//! The ways to show a machine, and the flags that choose one.

use crate::output::{Stop, say};
use cl_views::ClinfoKeys;
use clap::{ArgAction, ValueEnum};

#[derive(Default, clap::Args)]
pub struct ViewOptions {
    /// Every key by its C name, and one object of each kind
    #[arg(short, long)]
    pub all: bool,

    /// Print the dump that --from reads
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Print as markdown, html or another format of --help
    #[arg(long, value_name = "NAME", hide_possible_values = true)]
    format: Option<Format>,

    /// List the rows of a report that were not understood; for lsplatform and urinfo, more detail
    #[arg(short, action = ArgAction::Count, hide_short_help = true)]
    pub v: u8,

    /// The level of detail: 0 to 2 for lsplatform, 0 or 1 for urinfo
    #[arg(long, value_name = "N", hide_short_help = true)]
    verbosity: Option<u32>,

    /// List platforms and devices by name, as clinfo does
    #[arg(short, long, hide_short_help = true)]
    list: bool,

    /// Print keys and values as clinfo --raw does
    #[arg(long, conflicts_with_all = ["json", "format"], hide_short_help = true)]
    raw: bool,

    /// As --raw, but only the keys whose name has this part
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub prop: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// a row for each device
    Summary,
    /// a report for a bug tracker
    Markdown,
    /// one web page that needs no network
    Html,
    /// a table of each device's image formats
    Images,
    /// the dump, as --json
    Json,
    /// clinfo --json
    ClinfoJson,
    /// dpctl's print_device_info
    DeviceInfo,
    /// dpctl's lsplatform
    Lsplatform,
    /// Unified Runtime's urinfo
    Urinfo,
    /// EasyCL's DeviceInfo
    Easycl,
    /// the SYCL CTS's list of devices
    CtsList,
    /// the SYCL CTS's line on one device
    CtsJson,
}

/// What the flags come to.
pub enum View {
    Overview,
    Listing,
    Summary,
    Markdown,
    Html,
    Images,
    Json,
    ClinfoList { raw: bool },
    ClinfoListJson,
    ClinfoRaw(ClinfoKeys),
    ClinfoJson(ClinfoKeys),
    DeviceInfo,
    Lsplatform { verbosity: u32 },
    Urinfo { verbose: bool },
    Easycl,
    CtsList,
    CtsJson,
}

impl ViewOptions {
    pub fn summary() -> Self {
        Self { format: Some(Format::Summary), ..Self::default() }
    }

    pub fn view(&self) -> Result<View, Stop> {
        let format = if self.json { Some(Format::Json) } else { self.format };
        if !self.prop.is_empty() && format.is_some_and(|format| format != Format::ClinfoJson) {
            return Err(Stop::unusable(
                "--prop goes only with --raw and --format clinfo-json; see `clinfo-gen get`",
            ));
        }
        if self.list && format.is_some_and(|format| format != Format::ClinfoJson) {
            return Err(Stop::unusable("--list goes only with --raw and --format clinfo-json"));
        }
        let verbosity = self.verbosity.unwrap_or(self.v.into());
        if format == Some(Format::Lsplatform) && verbosity > 2 {
            say("lsplatform has the verbosities 0, 1 and 2; using 0");
        }
        Ok(match format {
            None if self.list => View::ClinfoList { raw: self.raw },
            None if self.raw || !self.prop.is_empty() => View::ClinfoRaw(self.clinfo_keys()),
            None if self.all => View::Listing,
            None => View::Overview,
            Some(Format::Summary) => View::Summary,
            Some(Format::Markdown) => View::Markdown,
            Some(Format::Html) => View::Html,
            Some(Format::Images) => View::Images,
            Some(Format::Json) => View::Json,
            Some(Format::ClinfoJson) if self.list => View::ClinfoListJson,
            Some(Format::ClinfoJson) => View::ClinfoJson(self.clinfo_keys()),
            Some(Format::DeviceInfo) => View::DeviceInfo,
            Some(Format::Lsplatform) => View::Lsplatform { verbosity },
            Some(Format::Urinfo) => View::Urinfo { verbose: verbosity > 0 },
            Some(Format::Easycl) => View::Easycl,
            Some(Format::CtsList) => View::CtsList,
            Some(Format::CtsJson) => View::CtsJson,
        })
    }

    pub fn clinfo_keys(&self) -> ClinfoKeys {
        let mut keys = ClinfoKeys::default();
        for part in &self.prop {
            keys = keys.containing(part);
        }
        if self.all { keys.with_refused() } else { keys }
    }
}

impl View {
    /// Whether it shows whichever kinds it is given, so that `--only` means something.
    pub fn shows_any_kind(&self) -> bool {
        matches!(self, View::Listing | View::Json | View::ClinfoRaw(_) | View::ClinfoJson(_))
    }
}

/// The help's two lists of formats.
pub fn formats_help() -> String {
    let mut help = String::from("Formats:\n");
    for format in Format::value_variants() {
        if *format == Format::ClinfoJson {
            help += "\nOther tools' formats:\n";
        }
        if let Some(value) = format.to_possible_value() {
            let about = value.get_help().unwrap_or_default();
            help += &format!("  {:15}{about}\n", value.get_name());
        }
    }
    help
}
