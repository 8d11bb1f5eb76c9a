//! One image, the formats that a device supports, and a sampler.

use super::factory::{Attempt, ObjectFactory};
use super::obstacle::{Feature, Obstacle};
use crate::event::Event;
use crate::ffi::{Context, Image, Sampler};
use cl_info::types::{ChannelOrder, ChannelType, MemFlags, MemObjectType};
use cl_info::{device, device_image_qcom, image_requirements_ext};
use cl_machine::{ImageFormats, Kind};
use std::collections::BTreeSet;

/// Each with the version of OpenCL that brought it.
const IMAGE_TYPES: [(MemObjectType, (u32, u32)); 6] = [
    (MemObjectType::IMAGE2D, (1, 0)),
    (MemObjectType::IMAGE3D, (1, 0)),
    (MemObjectType::IMAGE2D_ARRAY, (1, 2)),
    (MemObjectType::IMAGE1D, (1, 2)),
    (MemObjectType::IMAGE1D_ARRAY, (1, 2)),
    (MemObjectType::IMAGE1D_BUFFER, (1, 2)),
];
const ACCESSES: [(MemFlags, (u32, u32)); 4] = [
    (MemFlags::READ_ONLY, (1, 0)),
    (MemFlags::WRITE_ONLY, (1, 0)),
    (MemFlags::READ_WRITE, (1, 0)),
    (MemFlags::KERNEL_READ_AND_WRITE, (2, 0)),
];

/// Makes the image, and asks all kinds that are about images.
pub fn image<'a>(factory: &ObjectFactory<'a>, context: &Attempt<Context>) -> Attempt<'a, Image> {
    let session = factory.session;
    let image = factory.make(Kind::Image, |owner| {
        let context = with_images(factory, context)?;
        if session.version >= (1, 2) {
            Ok(session.create(owner, "clCreateImage", || Image::new(context))?)
        } else {
            Ok(session.create(owner, "clCreateImage2D", || Image::new_2d(context))?)
        }
    });
    factory.ask_own(&image, Image::info);

    if factory.wants(Kind::ImageFormats) {
        let owner = factory.owner(Kind::ImageFormats);
        match formats(factory, context) {
            Ok(table) => session.reporter.report(Event::Formats(owner, table)),
            Err(reason) => factory.report_not_made(owner, reason),
        }
    }

    let offered = factory.needs_extension(&image_requirements_ext::COMMAND);
    let subject = offered.and_then(|()| with_images(factory, context));
    factory.ask(Kind::ImageRequirements, subject, Image::requirements);
    let offered = factory.needs_extension(&device_image_qcom::COMMAND);
    factory.ask(Kind::ImagePitch, offered, |()| Image::pitches(session.device));
    image
}

pub fn sampler<'a>(
    factory: &ObjectFactory<'a>,
    context: &Attempt<Context>,
) -> Attempt<'a, Sampler> {
    let sampler = factory.make(Kind::Sampler, |owner| {
        let context = with_images(factory, context)?;
        Ok(factory.session.create(owner, "clCreateSampler", || Sampler::new(context))?)
    });
    factory.ask_own(&sampler, Sampler::info);
    sampler
}

fn with_images<'c>(
    factory: &ObjectFactory,
    context: &'c Attempt<Context>,
) -> Result<&'c Context, Obstacle> {
    let context = context.get()?;
    if factory.session.device_says(device::IMAGE_SUPPORT) != Some(true) {
        return Err(Obstacle::DeviceLacks(Feature::Images));
    }
    Ok(context)
}

fn formats(
    factory: &ObjectFactory,
    context: &Attempt<Context>,
) -> Result<Vec<ImageFormats>, Obstacle> {
    let (session, owner) = (factory.session, factory.owner(Kind::ImageFormats));
    let context = with_images(factory, context)?;
    let mut supported = Vec::new();
    let mut refusal = None;
    for (image_type, type_since) in IMAGE_TYPES {
        for (access, access_since) in ACCESSES {
            if session.version < type_since.max(access_since) {
                continue;
            }
            let list = || Image::formats(context, access, image_type);
            let formats = match session.call(owner, "clGetSupportedImageFormats", list) {
                Ok(formats) => formats,
                Err(call) if call.failure.is_fault() => return Err(call.into()),
                // Drivers refuse the combinations that they lack.
                Err(call) => {
                    refusal = Some(call);
                    continue;
                }
            };
            for [order, channel_type] in BTreeSet::from_iter(formats) {
                supported.push([
                    image_type.to_string(),
                    access.to_string(),
                    ChannelOrder::from_raw(order).to_string(),
                    ChannelType::from_raw(channel_type).to_string(),
                ]);
            }
        }
    }
    match refusal {
        Some(call) if supported.is_empty() => Err(call.into()),
        _ => Ok(ImageFormats::table(supported)),
    }
}
