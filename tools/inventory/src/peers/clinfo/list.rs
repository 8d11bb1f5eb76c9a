use crate::model::Scope;
use cl_info::{device, platform};
use std::fmt::{self, Display};

/// `clinfo -l` or, if `raw`, `clinfo -l --raw`.
pub fn clinfo_list<'a>(scope: impl Into<Scope<'a>>, raw: bool) -> impl Display {
    let scope = scope.into();
    fmt::from_fn(move |f| {
        for owner in scope.platforms {
            let title = if raw { "" } else { "Platform #" };
            writeln!(f, "{title}{}: {}", owner.index, owner.answers.shown(platform::NAME))?;
            for each in &owner.devices {
                match (raw, each.index.saturating_add(1) == owner.listed) {
                    (true, _) => write!(f, "{}.", owner.index)?,
                    (false, true) => write!(f, " `-- Device #")?,
                    (false, false) => write!(f, " +-- Device #")?,
                }
                let name = each.answers.shown(device::NAME);
                writeln!(
                    f,
                    "{}: {}",
                    each.index,
                    if name.is_empty() && !raw { "(n/a)" } else { &name }
                )?;
            }
        }
        Ok(())
    })
}
