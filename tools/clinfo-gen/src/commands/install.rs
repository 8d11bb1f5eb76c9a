//! `completions` and `man`: the files that are installed beside the program.

use crate::options::{self, Json};
use crate::output::{Output, Stop};
use clap::Arg;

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
    pub fn run(&self, definition: clap::Command) -> Result<Output, Stop> {
        let mut page = Vec::new();
        clap_mangen::Man::new(definition).render(&mut page)?;
        Ok(Output::done(String::from_utf8_lossy(&page).into()))
    }
}

fn hidden(option: Arg) -> Arg {
    option.hide(true)
}
