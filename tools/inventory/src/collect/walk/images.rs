//! One image, and the formats that a device supports.

use super::maker::{Made, Maker};
use super::objects::{READ_WRITE, make_memory, when};
use super::{Id, extension_objects as extension, lists};
use crate::collect::event::Event;
use crate::model::{ImageFormats, Kind, Kind::Image};
use cl_info::raw;
use cl_info::types::{self, MemFlags, MemObjectType};
use cl3::memory;
use cl3::types::{cl_image_desc, cl_image_format};
use std::collections::BTreeSet;
use std::ptr::null_mut;

pub const IMAGE_SIZE: (usize, usize) = (16, 8);
/// Every device with images has this format.
pub const FORMAT: cl_image_format = cl_image_format {
    image_channel_order: types::ChannelOrder::RGBA.as_raw(),
    image_channel_data_type: types::ChannelType::UNORM_INT8.as_raw(),
};

pub fn image_description() -> cl_image_desc {
    // SAFETY: it holds numbers and a pointer, for which zeros are valid.
    let blank = unsafe { std::mem::zeroed() };
    cl_image_desc {
        image_type: MemObjectType::IMAGE2D.as_raw(),
        image_width: IMAGE_SIZE.0,
        image_height: IMAGE_SIZE.1,
        ..blank
    }
}

pub fn make_and_ask(m: &mut Maker, context: &Made) {
    let image = when(m, &[Image], |m| make_image(m, context.clone()?));
    // SAFETY: it was just made.
    m.ask(Image, &image, |it| unsafe { raw::image(it) });
    match when(m, &[Kind::ImageFormats], |m| image_formats(m, context.clone()?)) {
        Ok(table) => m.report(Kind::ImageFormats, |owner| Event::Formats(owner, table)),
        Err(reason) => m.not_made(Kind::ImageFormats, &reason),
    }
    extension::image_layout(m, context);
}

fn make_image(m: &mut Maker, context: Id) -> Made {
    if m.version >= (1, 2) {
        // SAFETY: the format and description are valid, and there is no host pointer.
        return make_memory(m, Image, "clCreateImage", || unsafe {
            memory::create_image(context, READ_WRITE, &FORMAT, &image_description(), null_mut())
        });
    }
    let (width, height) = IMAGE_SIZE;
    make_memory(m, Image, "clCreateImage2D", || {
        let mut format = FORMAT;
        extension::with_status(|status| {
            let image = lists::opencl().and_then(|cl| {
                cl.clCreateImage2D(
                    context,
                    READ_WRITE,
                    &mut format,
                    width,
                    height,
                    0,
                    null_mut(),
                    status,
                )
            });
            image.unwrap_or(null_mut())
        })
    })
}

fn image_formats(m: &mut Maker, context: Id) -> Made<Vec<ImageFormats>> {
    use MemObjectType as Type;
    let images = [
        Type::IMAGE2D,
        Type::IMAGE3D,
        Type::IMAGE2D_ARRAY,
        Type::IMAGE1D,
        Type::IMAGE1D_ARRAY,
        Type::IMAGE1D_BUFFER,
    ];
    let accesses = [
        MemFlags::READ_ONLY,
        MemFlags::WRITE_ONLY,
        MemFlags::READ_WRITE,
        MemFlags::KERNEL_READ_AND_WRITE,
    ];
    let images = &images[..if m.version >= (1, 2) { 6 } else { 2 }];
    let accesses = &accesses[..if m.version >= (2, 0) { 4 } else { 3 }];
    let (mut supported, mut refusal) = (Vec::new(), None);
    for (&image, &access) in
        images.iter().flat_map(|image| accesses.iter().map(move |access| (image, access)))
    {
        // SAFETY: the context is alive.
        let list = || Ok(unsafe { lists::image_formats(context, access, image) });
        // Drivers refuse the combinations that they lack.
        let formats = m.call(Kind::ImageFormats, "clGetSupportedImageFormats", list)?;
        let formats = formats.map_err(|failure| refusal = Some(failure)).unwrap_or_default();
        for [order, data] in BTreeSet::from_iter(formats) {
            let (order, data) =
                (types::ChannelOrder::from_raw(order), types::ChannelType::from_raw(data));
            supported.push([
                image.to_string(),
                access.to_string(),
                order.to_string(),
                data.to_string(),
            ]);
        }
    }
    match refusal {
        Some(failure) if supported.is_empty() => {
            Err(format!("clGetSupportedImageFormats failed: {failure}"))
        }
        _ => Ok(ImageFormats::table(supported)),
    }
}
