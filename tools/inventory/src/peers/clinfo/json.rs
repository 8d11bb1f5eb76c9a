use super::ClinfoKeys;
use super::spelling::{self, Field};
use crate::json::{self, Pairs};
use crate::model::Scope;
use crate::model::{Answers, Origin, Platform};
use serde::Serialize;
use std::fmt::Display;

#[derive(Serialize)]
struct File {
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Origin>,
    platforms: Vec<Pairs<Field>>,
    devices: Vec<Devices>,
    #[serde(skip_serializing_if = "Option::is_none")]
    icd_loader: Option<Pairs<Field>>,
}

#[derive(Serialize)]
struct Devices {
    online: Vec<Pairs<Field>>,
}

/// `clinfo --json`. A key that failed is left out, so that no value has the wrong shape.
pub fn clinfo_json<'a>(scope: impl Into<Scope<'a>>, keys: &ClinfoKeys) -> impl Display {
    let scope = scope.into();
    let fields = |answers: &Answers| {
        let values = keys.of(answers).filter_map(|(name, key, answer)| {
            Some((name.to_owned(), spelling::field(key, answer.value().ok()?)))
        });
        Pairs(values.collect())
    };
    let devices = |owner: &Platform| Devices {
        online: owner.devices.iter().map(|each| fields(&each.answers)).collect(),
    };
    json::pretty(&File {
        source: scope
            .machine
            .map(|machine| machine.origin)
            .filter(|&origin| origin == Origin::Sample),
        platforms: scope.platforms.iter().map(|owner| fields(&owner.answers)).collect(),
        devices: scope.platforms.iter().map(devices).collect(),
        icd_loader: scope.machine.map(|machine| fields(&machine.loader.answers)),
    })
}
