//! Telling that two platforms list one card.

use cl_info::{Uuid, device};
use cl_machine::{Device, DeviceClass, PciAddress, Platform, Vendor};
use std::collections::{BTreeMap, HashMap};

/// No card has this many drivers. It keeps the search linear on a made-up dump.
const MAX_DRIVERS: usize = 64;

/// A device of an earlier platform that is the same card.
#[derive(Debug, Clone, Copy)]
pub enum Twin<'a> {
    Certain(&'a Device),
    /// One of the two drivers does not give the PCI domain.
    Probable(&'a Device),
}

/// The devices whose PCI addresses differ at most in the domain, by the number of their platform.
type Slot<'a> = BTreeMap<usize, Vec<(PciAddress, &'a Device)>>;

/// The twin of each of `devices`, if it has one.
pub fn twins<'a>(devices: &[(&'a Platform, &'a Device)]) -> Vec<Option<Twin<'a>>> {
    let mut slots: HashMap<_, Slot> = HashMap::new();
    let mut first_at_address = HashMap::new();
    let mut first_with_uuid = HashMap::new();
    let mut first_with_both = HashMap::new();
    for &(platform, each) in devices {
        if let Some(address) = each.pci_address() {
            let slot = slots.entry(slot_of(address, each)).or_default();
            slot.entry(platform.index).or_default().push((address, each));
            first_at_address.entry((address, each.vendor())).or_insert((platform.index, each));
            first_with_both.entry((address, uuid_of(each))).or_insert((platform.index, each));
        }
        if let Some(uuid) = uuid_of(each) {
            first_with_uuid.entry(uuid).or_insert((platform.index, each));
        }
    }

    let twin_of = |&(platform, each): &(&'a Platform, &'a Device)| {
        let address = each.pci_address();
        if let Some(address) = address.filter(|address| address.domain.is_some()) {
            // The tiles of one card share its address, and differ in their UUIDs.
            let same_tile = uuid_of(each).map(|uuid| first_with_both[&(address, Some(uuid))]);
            let same_card = first_at_address[&(address, each.vendor())];
            let mut candidates = same_tile.into_iter().chain([same_card]);
            if let Some((_, first)) = candidates.find(|(owner, _)| *owner != platform.index) {
                return Some(Twin::Certain(first));
            }
        }
        // Two addresses that differ outweigh a UUID, which some drivers derive from the model.
        if let Some(uuid) = uuid_of(each) {
            let (owner, first) = first_with_uuid[&uuid];
            if owner != platform.index && (address.is_none() || first.pci_address().is_none()) {
                return Some(Twin::Certain(first));
            }
        }
        probable_twin(&slots[&slot_of(address?, each)], platform.index)
    };
    devices.iter().map(twin_of).collect()
}

fn slot_of(address: PciAddress, each: &Device) -> (PciAddress, Vendor) {
    (PciAddress { domain: None, ..address }, each.vendor())
}

fn uuid_of(each: &Device) -> Option<[u8; 16]> {
    let cl_info::Value::Uuid(Uuid(bytes)) = each.answers.value(device::UUID.info())? else {
        return None;
    };
    let is_card = each.id.class != Some(DeviceClass::Cpu);
    (is_card && *bytes != [0; 16]).then_some(*bytes)
}

/// Cards can differ in nothing but the domain, so each driver must have only one in this slot.
fn probable_twin<'a>(slot: &Slot<'a>, platform: usize) -> Option<Twin<'a>> {
    let [(ours, _)] = slot[&platform][..] else { return None };
    for (_, devices) in slot.range(..platform).take(MAX_DRIVERS) {
        if let [(theirs, twin)] = devices[..]
            && (ours.domain.is_none() || theirs.domain.is_none())
        {
            return Some(Twin::Probable(twin));
        }
    }
    None
}
