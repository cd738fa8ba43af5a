"""Every picture is converted to sRGB by its profile or gamma."""

import struct
import zlib

import numpy as np
import pytest
from picture_files import FAITHFUL, assert_shows, chunk, deep_heic, photo, png, saved, shown, tiff
from PIL import Image, ImageCms
from profiles import (
    ADOBE_RGB,
    BT2020,
    DISPLAY_P3,
    PROPHOTO,
    SRGB,
    gamma,
    grey_profile,
    in_srgb,
    levels_of,
    rgb_profile,
    srgb_curve,
    table_profile,
)

NOISE = np.random.default_rng(1).integers(0, 256, (40, 64, 3), np.uint8)
GREYS = np.arange(256, dtype=np.uint8).reshape(16, 16, 1)
P3_PROFILE = rgb_profile(DISPLAY_P3, srgb_curve)


def iccp(profile):
    return chunk(b"iCCP", b"name\0\0" + zlib.compress(profile))


def gama(power):
    return chunk(b"gAMA", struct.pack(">I", round(100000 / power)))


def chrm(primaries):
    return chunk(b"cHRM", np.rint(np.multiply(primaries, 100000)).astype(">u4").tobytes())


def cicp(primaries, transfer, full_range=True):
    return chunk(b"cICP", bytes([primaries, transfer, 0, full_range]))


@pytest.mark.parametrize("kind", FAITHFUL)
def test_a_phone_s_wide_gamut(trispawn, kind):
    orange = Image.new("RGB", (64, 40), (200, 80, 60))
    data = saved(orange, kind, icc_profile=P3_PROFILE, **FAITHFUL[kind])
    wanted = in_srgb(np.asarray(orange), DISPLAY_P3, srgb_curve)
    assert tuple(wanted[0, 0]) == (216, 69, 50)
    assert_shows(trispawn, data, wanted, 2)


def test_a_profile_in_a_bmp(trispawn):
    rows = NOISE[::-1, :, ::-1].tobytes()
    fields = 124, 64, 40, 1, 24, b"DEBM", 124 + len(rows), len(P3_PROFILE)
    header = struct.pack("<2s8xIIiiHH40x4s52xII4x", b"BM", 138, *fields)
    assert_shows(trispawn, header + rows + P3_PROFILE, in_srgb(NOISE, DISPLAY_P3, srgb_curve), 1)


SPACES = {
    "Display P3": ([iccp(P3_PROFILE)], DISPLAY_P3, srgb_curve),
    "Adobe RGB": ([iccp(rgb_profile(ADOBE_RGB, gamma(2.2)))], ADOBE_RGB, gamma(2.2)),
    "ProPhoto": ([iccp(rgb_profile(PROPHOTO, gamma(1.8)))], PROPHOTO, gamma(1.8)),
    "a lookup table": ([iccp(table_profile(b"RGB ", lambda rgb: rgb))], SRGB, gamma(1)),
    "linear": ([gama(1)], SRGB, gamma(1)),
    "gamma 1.8": ([gama(1.8)], SRGB, gamma(1.8)),
    "gamma and primaries": ([gama(2.2), chrm(ADOBE_RGB)], ADOBE_RGB, gamma(2.2)),
    "primaries alone": ([chrm(DISPLAY_P3)], DISPLAY_P3, srgb_curve),
    "a profile before gamma": ([gama(1), iccp(P3_PROFILE)], DISPLAY_P3, srgb_curve),
    "code points before a profile": ([iccp(P3_PROFILE), cicp(9, 8)], BT2020, gamma(1)),
    "narrow range": (
        [cicp(1, 13, full_range=False)],
        SRGB,
        lambda sample: srgb_curve(np.clip((sample * 255 - 16) / 219, 0, 1)),
    ),
}


@pytest.mark.parametrize("space", SPACES)
def test_a_png_in_each_space(trispawn, space):
    chunks, primaries, curve = SPACES[space]
    # Little CMS resamples a table, and is a few levels out where sRGB's curve is steepest.
    tolerance = 12 if space == "a lookup table" else 1
    assert_shows(trispawn, png(NOISE, *chunks), in_srgb(NOISE, primaries, curve), tolerance)


def test_linear_grey_55_is_128(trispawn):
    assert_shows(trispawn, png(np.uint8([[[55]]]), gama(1)), [[128]])


@pytest.mark.parametrize("copies", [1, 30])
def test_16_bits_are_converted_before_they_are_cut_to_8(trispawn, copies):
    dark = np.tile(NOISE, (copies, 1, 1)).astype(np.uint16) * 3
    wanted, linear = in_srgb(dark, SRGB, gamma(1)), rgb_profile(SRGB, gamma(1))
    assert len(np.unique(wanted)) > 25
    assert_shows(trispawn, png(dark, gama(1)), wanted, 1)
    assert_shows(trispawn, tiff(dark, photometric="rgb", iccprofile=linear), wanted, 1)


@pytest.mark.parametrize("space", ["Display P3", "a lookup table"])
@pytest.mark.parametrize("scale", [np.uint8(1), np.uint16(257)])
def test_alpha_is_not_converted(trispawn, space, scale):
    data = png(np.dstack([NOISE, NOISE[::-1, :, 0]]) * scale, *SPACES[space][0])
    assert np.array_equal(shown(trispawn, data)[..., 3], NOISE[::-1, :, 0])


KEPT = {
    "sRGB chunk": [chunk(b"sRGB", b"\0"), gama(2.2), chrm(SRGB)],
    "gamma 2.2": [gama(2.2)],
    "gamma 1/0.45": [gama(1 / 0.45)],
    "gamma 2.2 and primaries": [gama(2.2), chrm(SRGB)],
    "code points": [cicp(1, 13), gama(1)],
    "unspecified code points": [cicp(2, 2)],
    "version 2 profile": [iccp(rgb_profile(SRGB, srgb_curve))],
    "version 4 profile": [iccp(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())],
    "profile of gamma 2.2": [iccp(rgb_profile(SRGB, gamma(2.2)))],
    "impossible primaries": [chrm([(0.3, 0.3)] * 4)],
}


@pytest.mark.parametrize("space", KEPT)
def test_srgb_and_gamma_2_2_keep_their_values(trispawn, space):
    assert np.array_equal(shown(trispawn, png(NOISE, *KEPT[space]))[..., :3], NOISE)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_a_grey_profile(trispawn, kind):
    def with_curve(curve):
        image = Image.fromarray(GREYS[..., 0])
        return saved(image, kind, icc_profile=grey_profile(curve), **FAITHFUL[kind])

    stored = shown(trispawn, with_curve(gamma(2.2)), (16, 16))[..., :1]
    assert np.abs(stored - GREYS).max() <= (kind == "JPEG")
    assert_shows(trispawn, with_curve(gamma(1.5)), levels_of((stored / 255) ** 1.5), 1)


def printed(inks):
    """Inks that each absorb some of the others' light too."""
    absorbed = np.array([[0.8, 0.3, 0.1], [0.1, 0.8, 0.3], [0, 0.1, 0.8], [1, 1, 1]])
    return np.prod(1 - inks[..., None] * absorbed, axis=-2)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "16-bit TIFF"])
def test_a_cmyk_profile(trispawn, kind):
    inks, profile = (
        np.dstack([photo(), np.full((40, 64), 40, np.uint8)]),
        table_profile(b"CMYK", printed),
    )
    if kind in FAITHFUL:
        image = Image.frombytes("CMYK", (64, 40), inks.tobytes())
        data = saved(image, kind, icc_profile=profile, **FAITHFUL[kind])
    else:
        data = tiff(inks * np.uint16(257), photometric="separated", iccprofile=profile)
    assert_shows(trispawn, data, levels_of(printed(inks / 255)), 3)


@pytest.mark.parametrize(
    ("mode", "profile"),
    [
        ("RGB", b"no profile at all" * 20),
        ("RGB", P3_PROFILE[:300]),
        ("RGB", table_profile(b"CMYK", printed)),
        ("CMYK", P3_PROFILE),
    ],
    ids=["junk", "cut", "CMYK for RGB", "RGB for CMYK"],
)
def test_a_profile_that_cannot_serve_is_ignored(trispawn, mode, profile):
    image = photo().convert(mode)
    plain = shown(trispawn, saved(image, "JPEG"))
    assert np.array_equal(shown(trispawn, saved(image, "JPEG", icc_profile=profile)), plain)


def test_the_code_points_of_a_heic(trispawn):
    samples = np.asarray(photo()) // 2 * np.uint16(257) + np.uint16(20000)
    data = deep_heic(samples, color_primaries=12, transfer_characteristics=8)
    assert_shows(trispawn, data, in_srgb(samples, DISPLAY_P3, gamma(1)), 1)


@pytest.mark.parametrize(("transfer", "grey", "white"), [(16, 0.38, 0.58), (18, 0.38, 0.75)])
def test_hdr_puts_paper_white_at_white(trispawn, transfer, grey, white):
    """BT.2408 gives these signals for an 18% grey card, at 26 cd/m2, and for white, at 203."""
    samples = np.uint16(np.array([[[0], [grey], [white], [1]]]) * 65535)
    wanted = levels_of(np.array([[0, 26 / 203, 1, 1]]))
    assert_shows(trispawn, png(samples, cicp(9, transfer)), wanted, 1)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_picture_is_converted_everywhere(trispawn, threads):
    large = Image.fromarray(np.tile(NOISE, (53, 33, 1)))
    data = saved(large, "TIFF", icc_profile=P3_PROFILE)
    wanted = np.tile(shown(trispawn, png(NOISE, iccp(P3_PROFILE))), (53, 33, 1))
    assert np.array_equal(shown(trispawn, data, large.size, f"--threads={threads}"), wanted)
