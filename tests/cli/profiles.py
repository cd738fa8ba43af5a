"""Colour spaces from their definitions, and ICC profiles of them, with no colour library."""

import struct

import numpy as np

# The x and y of white, red, green and blue.
SRGB = [(0.3127, 0.329), (0.64, 0.33), (0.3, 0.6), (0.15, 0.06)]
DISPLAY_P3 = [(0.3127, 0.329), (0.68, 0.32), (0.265, 0.69), (0.15, 0.06)]
ADOBE_RGB = [(0.3127, 0.329), (0.64, 0.33), (0.21, 0.71), (0.15, 0.06)]
BT2020 = [(0.3127, 0.329), (0.708, 0.292), (0.17, 0.797), (0.131, 0.046)]
PROPHOTO = [(0.3457, 0.3585), (0.7347, 0.2653), (0.1596, 0.8404), (0.0366, 0.0001)]

D50 = np.array([0.9642, 1, 0.8249])
BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)


def srgb_curve(sample):
    return np.where(sample <= 0.04045, sample / 12.92, ((sample + 0.055) / 1.055) ** 2.4)


def gamma(power):
    return lambda sample: sample**power


def to_xyz(primaries):
    """The matrix from linear RGB to XYZ under D50."""
    white, *corners = (np.array([x / y, 1, (1 - x - y) / y]) for x, y in primaries)
    columns = np.transpose(corners)
    adapt = np.linalg.inv(BRADFORD) @ np.diag(BRADFORD @ D50 / (BRADFORD @ white)) @ BRADFORD
    return adapt @ columns * np.linalg.solve(columns, white)


def levels_of(light):
    light = np.clip(light, 0, 1)
    encoded = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.rint(encoded * 255)


def in_srgb(samples, primaries, curve):
    """8-bit sRGB, of RGB samples of 8 or 16 bits."""
    light = curve(samples / np.iinfo(samples.dtype).max)
    return levels_of(light @ (np.linalg.inv(to_xyz(SRGB)) @ to_xyz(primaries)).T)


def fixed(values):
    return np.rint(np.ravel(values) * 65536).astype(">i4").tobytes()


def words(values):
    return np.rint(np.ravel(values) * 65535).astype(">u2").tobytes()


def profile(model, tags, device=b"mntr"):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(D50), **tags}
    start = 132 + 12 * len(tags)
    table = body = b""
    for name, data in tags.items():
        table += struct.pack(">4sII", name, start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    fields = start + len(body), 0x02100000, device, model, b"XYZ ", b"acsp", fixed(D50), len(tags)
    return struct.pack(">I4xI4s4s4s12x4s28x12s48xI", *fields) + table + body


def curve_tag(curve, points):
    return b"curv" + struct.pack(">4xI", points) + words(curve(np.linspace(0, 1, points)))


def rgb_profile(primaries, curve, points=1024):
    tags = {}
    for channel, column in zip([b"r", b"g", b"b"], to_xyz(primaries).T, strict=True):
        tags[channel + b"XYZ"] = b"XYZ \0\0\0\0" + fixed(column)
        tags[channel + b"TRC"] = curve_tag(curve, points)
    return profile(b"RGB ", tags)


def grey_profile(curve, points=1024):
    return profile(b"GRAY", {b"kTRC": curve_tag(curve, points)})


def table_profile(model, light_of, points=9):
    """Only a lookup table, of a function from RGB or CMYK samples to sRGB's linear light."""
    channels = len(model.strip())
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, points)] * channels, indexing="ij"), -1)
    xyz = light_of(grid) @ to_xyz(SRGB).T * 32768 / 65535
    head = struct.pack(">4s4xBBBx36sHH", b"mft2", channels, 3, points, fixed(np.eye(3)), 2, 2)
    table = head + words([0, 1] * channels) + words(xyz) + words([0, 1] * 3)
    return profile(model, {b"A2B0": table}, b"scnr")
