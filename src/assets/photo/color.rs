//! The colour space that a photo states, and its conversion to sRGB.
//!
//! Phones and Macs save in Display P3, which looks dull if it is taken for sRGB. Like a browser, this shows a picture
//! whose colour space cannot be read as if it stated none.

use std::io::Cursor;

use image::{DynamicImage, RgbaImage};
use moxcms::{
    Chromaticity, CicpColorPrimaries, CicpProfile, ColorPrimaries, ColorProfile, DataColorSpace, Layout,
    MatrixCoefficients, ToneReprCurve, TransferCharacteristics, TransformExecutor, XyYRepresentable,
};
use rayon::prelude::*;

/// Diffuse white in PQ, as a share of its peak: 203 of 10,000 nits (ITU-R BT.2408).
const PQ_WHITE: f64 = 0.0203;
/// The signal for diffuse white in HLG.
const HLG_WHITE: f64 = 0.75;
/// No press has a lighter black than this, in linear light.
const MAX_BLACK: f64 = 0.1;
/// The entries of a curve that is given as a table.
const CURVE_POINTS: u32 = 4096;

/// An RGB or CMYK profile. A grey one becomes RGB with the same curve in each channel.
pub fn from_icc(bytes: &[u8]) -> Option<ColorProfile> {
    let profile = ColorProfile::new_from_slice(bytes).ok()?;
    match profile.color_space {
        DataColorSpace::Rgb | DataColorSpace::Cmyk => Some(profile),
        DataColorSpace::Gray if profile.pcs == DataColorSpace::Xyz => Some(with_curve(plain_srgb(), profile.gray_trc?)),
        _ => None,
    }
}

/// What a PNG's chunks say, in the order of precedence that the format gives them.
pub fn of_png(file: &[u8]) -> Option<ColorProfile> {
    let reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
    let info = reader.info();
    let from_gamma = || from_gamma(info.gama_chunk, info.chrm_chunk).filter(|_| info.srgb.is_none());
    let coded = info.coding_independent_code_points.and_then(from_cicp);
    coded.or_else(|| from_icc(info.icc_profile.as_ref()?)).or_else(from_gamma)
}

/// What is brighter than diffuse white in an HDR picture becomes white.
fn from_cicp(points: png::CodingIndependentCodePoints) -> Option<ColorProfile> {
    let primaries = CicpColorPrimaries::try_from(points.color_primaries).ok()?;
    let transfer = TransferCharacteristics::try_from(points.transfer_function).ok()?;
    ToneReprCurve::try_from(transfer).ok()?;
    let mut profile = plain_srgb();
    profile.update_rgb_colorimetry_from_cicp(CicpProfile {
        color_primaries: primaries,
        transfer_characteristics: transfer,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: true,
    });
    // They are there only if the primaries were known, and they would overrule the curve.
    profile.cicp.take()?;
    let white = match transfer {
        TransferCharacteristics::Smpte2084 => PQ_WHITE,
        TransferCharacteristics::Hlg => transfer.linearize(HLG_WHITE),
        _ => 1.0,
    };
    let light = |point: u32| {
        let stored = f64::from(point) / f64::from(CURVE_POINTS - 1);
        let signal = if points.is_video_full_range_image { stored } else { (stored * 255.0 - 16.0) / 219.0 };
        (transfer.linearize(signal.clamp(0.0, 1.0)) / white * 65535.0).round() as u16
    };
    Some(with_curve(profile, ToneReprCurve::Lut((0..CURVE_POINTS).map(light).collect())))
}

fn from_gamma(gamma: Option<png::ScaledFloat>, places: Option<png::SourceChromaticities>) -> Option<ColorProfile> {
    // Many programs write a gamma of 2.2 and sRGB's primaries to mean sRGB, and those pictures must stay as they are.
    let exponent = gamma.map(|gamma| gamma.into_value().recip());
    let exponent = exponent.filter(|exponent| (0.1..10.0).contains(exponent) && (exponent - 2.2).abs() > 0.05);
    let places = places.map(|places| {
        [places.white, places.red, places.green, places.blue]
            .map(|(x, y)| Chromaticity::new(x.into_value(), y.into_value()))
    });
    let places = places.filter(|places| are_sound(places) && !are_srgb(places));
    if exponent.is_none() && places.is_none() {
        return None;
    }
    let mut profile = plain_srgb();
    if let Some([white, red, green, blue]) = places {
        profile.update_rgb_colorimetry(white.to_xyy(), ColorPrimaries { red, green, blue });
    }
    Some(match exponent {
        Some(exponent) => with_curve(profile, ToneReprCurve::Parametric(vec![exponent])),
        None => profile,
    })
}

/// Whether white lies inside the triangle of the primaries.
fn are_sound([white, red, green, blue]: &[Chromaticity; 4]) -> bool {
    let is_left = |(from, to): (&Chromaticity, &Chromaticity)| {
        (to.x - from.x) * (white.y - from.y) - (to.y - from.y) * (white.x - from.x) > 1e-4
    };
    [(red, green), (green, blue), (blue, red)].into_iter().all(is_left)
        && [red, green, blue].iter().all(|it| it.y > 0.0)
}

fn are_srgb(places: &[Chromaticity; 4]) -> bool {
    let ColorPrimaries { red, green, blue } = ColorPrimaries::BT_709;
    let is_near = |(a, b): (&Chromaticity, Chromaticity)| (a.x - b.x).hypot(a.y - b.y) < 0.002;
    places.iter().zip([Chromaticity::D65, red, green, blue]).all(is_near)
}

/// Without the code points, which would overrule any other curve.
fn plain_srgb() -> ColorProfile {
    let mut profile = ColorProfile::new_srgb();
    profile.cicp = None;
    profile
}

fn with_curve(mut profile: ColorProfile, curve: ToneReprCurve) -> ColorProfile {
    profile.red_trc = Some(curve.clone());
    profile.green_trc = Some(curve.clone());
    profile.blue_trc = Some(curve);
    profile
}

/// An RGB or grey picture in sRGB. Sixteen bits are converted as such, since a linear picture needs them.
pub fn to_srgb(image: DynamicImage, profile: Option<&ColorProfile>) -> RgbaImage {
    let Some(profile) = profile.filter(|profile| profile.color_space == DataColorSpace::Rgb) else {
        return image.into_rgba8();
    };
    if image.color().bytes_per_pixel() == image.color().channel_count() {
        let mut image = image.into_rgba8();
        convert_bytes(&mut image, profile);
        return image;
    }
    let mut image = image.into_rgba16();
    let srgb = ColorProfile::new_srgb();
    if let Ok(transform) = profile.create_transform_16bit(Layout::Rgba, &srgb, Layout::Rgba, Default::default()) {
        convert(&mut image, &*transform);
    }
    DynamicImage::from(image).into_rgba8()
}

/// Converts CMYK to sRGB with alpha. The darkest ink, which a profile gives as a grey, becomes black as it does in viewers.
pub fn convert_inks(pixels: &mut [u8], profile: &ColorProfile) -> Option<()> {
    let mut darkest = [255; 4];
    convert_bytes(&mut darkest, profile)?;
    convert_bytes(pixels, profile)?;
    let curve = TransferCharacteristics::Srgb;
    let light = |level: u8| curve.linearize(f64::from(level) / 255.0);
    let black = light(darkest[1]).min(MAX_BLACK);
    let deepened = |level| (curve.gamma(((light(level) - black) / (1.0 - black)).max(0.0)) * 255.0).round() as u8;
    let levels: Vec<u8> = (0..=255).map(deepened).collect();
    pixels.par_iter_mut().for_each(|level| *level = levels[usize::from(*level)]);
    Some(())
}

/// Converts RGBA or CMYK, whichever the profile is for, to sRGB with alpha.
fn convert_bytes(pixels: &mut [u8], profile: &ColorProfile) -> Option<()> {
    let srgb = ColorProfile::new_srgb();
    convert(pixels, &*profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, Default::default()).ok()?)
}

fn convert<T>(pixels: &mut [T], transform: &(dyn TransformExecutor<T> + Send + Sync)) -> Option<()>
where
    T: Copy + Default + Send,
{
    let convert = |source: &mut Vec<T>, batch: &mut [T]| {
        batch.clone_into(source);
        transform.transform(source, batch).ok()
    };
    pixels.par_chunks_mut(1 << 16).try_for_each_init(Vec::new, convert)
}
