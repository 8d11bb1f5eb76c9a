//! Programs that start their work where the trace does not reach, and how to run the doctor there.

use crate::advice::Advice;
use cl_collect::home;
use cl_machine::Os;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Launcher {
    Flatpak,
    Snap,
    /// With the name of its command, as all of these have.
    Container(&'static str),
    Systemd,
    /// It takes a command, and runs it as another user or in another place.
    Prefix(&'static str),
}

const CONTAINERS: [&str; 3] = ["docker", "podman", "nerdctl"];
const PREFIXES: [&str; 17] = [
    "apptainer",
    "bwrap",
    "distrobox",
    "doas",
    "firejail",
    "gosu",
    "kubectl",
    "pkexec",
    "runuser",
    "setpriv",
    "singularity",
    "srun",
    "ssh",
    "su",
    "sudo",
    "systemd-run",
    "toolbox",
];

/// As a word of a command. Another user or a sandbox has another `PATH`.
pub fn doctor_path() -> String {
    let path = std::env::current_exe();
    path.map_or("clinfo-gen".into(), |it| Os::Linux.quoted(&home::hide(&it.to_string_lossy())))
}

impl Launcher {
    /// `program` is a name or a path.
    pub fn of(program: &str) -> Option<Self> {
        match program.rsplit('/').next()? {
            "flatpak" => Some(Self::Flatpak),
            "snap" => Some(Self::Snap),
            _ if program.starts_with("/snap/bin/") => Some(Self::Snap),
            "systemctl" | "service" => Some(Self::Systemd),
            name => {
                let among = |names: &[&'static str]| names.iter().copied().find(|&it| it == name);
                among(&CONTAINERS).map(Self::Container).or(among(&PREFIXES).map(Self::Prefix))
            }
        }
    }

    pub fn place(self) -> String {
        match self {
            Self::Flatpak => "in a Flatpak sandbox".into(),
            Self::Snap => "in a snap".into(),
            Self::Container(_) => "in a container".into(),
            Self::Systemd => "in a systemd unit".into(),
            Self::Prefix(name) => format!("behind {name}"),
        }
    }

    /// How to run the doctor in that place. What `command` does not tell is left in capitals.
    pub fn doctor_inside(self, command: &[String]) -> String {
        let doctor = doctor_path();
        let is_direct = command.first().is_some_and(|first| Self::of(first) == Some(self));
        let operands = command.iter().skip(1).filter(|word| is_direct && !word.starts_with('-'));
        let operand = |is_it: fn(&str) -> bool, otherwise: &str| {
            let found = operands.clone().find(|word| is_it(word));
            found.map_or(otherwise.into(), |word| Os::Linux.quoted(word))
        };
        match self {
            Self::Flatpak => {
                let app = operand(|word| word.matches('.').count() >= 2, "APP");
                let copy = format!("\"$HOME\"/.var/app/{app}/clinfo-gen");
                format!("install -D {doctor} {copy} && flatpak run --command={copy} {app} doctor")
            }
            Self::Snap => {
                let named = command.first().and_then(|first| first.strip_prefix("/snap/bin/"));
                let app = named.map_or_else(
                    || operand(|word| word != "run", "APP"),
                    |name| Os::Linux.quoted(name),
                );
                let snap = app.split('.').next().filter(|_| !app.contains('\'')).unwrap_or(&app);
                format!(
                    "install -D {doctor} ~/snap/{snap}/common/clinfo-gen && \
                     snap run --shell {app} -c '$SNAP_USER_COMMON/clinfo-gen doctor'"
                )
            }
            Self::Container(tool) if command.iter().any(|word| word == "run") => format!(
                "{tool} run --rm -v {doctor}:/clinfo-gen:ro --entrypoint /clinfo-gen \
                 OPTIONS IMAGE doctor -- PROGRAM"
            ),
            Self::Container(tool) => format!(
                "{tool} cp {doctor} CONTAINER:/clinfo-gen && \
                 {tool} exec CONTAINER /clinfo-gen doctor -- PROGRAM"
            ),
            Self::Systemd => {
                // The two commands are `systemctl VERB UNIT` and `service UNIT VERB`.
                let verb_is_first = command.first().is_some_and(|it| it.ends_with("systemctl"));
                let unit = operands.clone().nth(verb_is_first.into());
                let unit = unit.map_or("UNIT".into(), |unit| Os::Linux.quoted(unit));
                let is_users = command.iter().any(|word| word == "--user");
                let (sudo, scope) = if is_users { ("", " --user") } else { ("sudo ", "") };
                format!(
                    "run `{sudo}systemctl{scope} edit --runtime {unit}`, add \
                     `ExecStartPre=-{doctor} doctor` under [Service], restart the unit, and read \
                     `journalctl{scope} -u {unit}`"
                )
            }
            Self::Prefix("ssh") => {
                format!("scp {doctor} HOST:clinfo-gen && ssh HOST ./clinfo-gen doctor -- PROGRAM")
            }
            Self::Prefix("su") => format!("su USER -c \"{doctor} doctor -- PROGRAM\""),
            Self::Prefix(name) => format!("{name} OPTIONS {doctor} doctor -- PROGRAM"),
        }
    }
}
