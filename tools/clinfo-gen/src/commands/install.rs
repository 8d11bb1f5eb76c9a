//! `completions` and `man`: the files that are installed beside the program.

use crate::options::{self, Json};
use crate::output::{Output, Stop};
use clap::Arg;
use clap_mangen::roff::{Roff, roman};

/// What is left of 80 columns after a man page's margins.
const MAN_WIDTH: usize = 70;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  # Complete options and keys in this shell
  source <(clinfo-gen completions bash)";

const MAN_EXAMPLES: &str = "\
Examples:
  # Read it without installing it
  clinfo-gen man | man -l -";

#[derive(clap::Args)]
#[command(after_help = COMPLETIONS_EXAMPLES, args = options::ignored(), mut_arg("json", hidden))]
pub struct Completions {
    /// The shell that will run the script
    shell: clap_complete::Shell,

    #[command(flatten)]
    _ignored: Json,
}

#[derive(clap::Args)]
#[command(after_help = MAN_EXAMPLES, args = options::ignored(), mut_arg("json", hidden))]
pub struct Man {
    #[command(flatten)]
    _ignored: Json,
}

impl Completions {
    pub fn run(&self, mut definition: clap::Command) -> Output {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "clinfo-gen", &mut script);
        Output::done(String::from_utf8_lossy(&script).into())
    }
}

impl Man {
    /// One page, which ends with the help of each subcommand.
    pub fn run(&self, definition: clap::Command) -> Result<Output, Stop> {
        let mut definition = definition.term_width(MAN_WIDTH);
        definition.build();
        let mut subcommands = Roff::new();
        for subcommand in definition.get_subcommands_mut().filter(|it| it.get_name() != "help") {
            subcommands.control("SH", [subcommand.get_name().to_uppercase().as_str()]);
            subcommands.control("nf", []);
            subcommands.text([roman(subcommand.render_long_help().to_string())]);
            subcommands.control("fi", []);
        }
        let mut page = Vec::new();
        clap_mangen::Man::new(definition).render(&mut page)?;
        Ok(Output::done(format!("{}{}", String::from_utf8_lossy(&page), subcommands.render())))
    }
}

fn hidden(option: Arg) -> Arg {
    option.hide(true)
}
