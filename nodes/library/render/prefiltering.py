"""The two halves of the split sum (Karis, 2013), which make a panorama quick to light with."""

import numpy as np

from ....runtime.assets.model import Floats

LEVELS = 7  # of roughness, evenly spaced up to 1; as in panorama.glsl
WIDTH = 256


def resized(image: Floats, width: int) -> Floats:
    """A panorama at another width, with as much light in it."""
    from PIL import Image

    channels = [Image.fromarray(np.ascontiguousarray(image[..., each])) for each in range(3)]
    size = width, width // 2
    return np.dstack([np.asarray(each.resize(size, Image.Resampling.BOX)) for each in channels])


def blurred_levels(image: Floats) -> Floats:
    """A panorama as ever rougher metal mirrors it, each level under the last.

    A level's outermost pixels lie on the poles and on the seam, so it is filtered with no wrapping.
    At a roughness of 1 the lobe is a cosine, so the last level is the irradiance too.
    """
    fine = resized(image, WIDTH)
    coarse = resized(fine, WIDTH // 2)
    levels = range(1, LEVELS + 1)
    return np.concatenate([blurred(coarse if n > 1 else fine, n / LEVELS) for n in levels])


def blurred(image: Floats, roughness: float) -> Floats:
    """Weighs every pixel by GGX, so that a small sun leaves none of the speckles of sampling.

    The lobe is the same all round a line of latitude, which makes each pair of rows a convolution.
    """
    height, width, _ = image.shape
    seen = np.linspace(0, np.pi, WIDTH // 2 + 1, dtype=np.float32)[:, None, None]
    source = (np.arange(height, dtype=np.float32)[:, None] + 0.5) * np.pi / height
    apart = (np.arange(width, dtype=np.float32) - 0.5) * 2 * np.pi / width
    cosine = np.cos(seen) * np.cos(source) + np.sin(seen) * np.sin(source) * np.cos(apart)
    spread = (1 + cosine) / 2 * (roughness**4 - 1) + 1
    lobe = np.fft.rfft(np.maximum(cosine, 0) * np.sin(source) / (spread * spread))
    lobe /= lobe[..., :1].real.sum(axis=1, keepdims=True)
    waves = lobe.transpose(2, 0, 1) @ np.fft.rfft(image, axis=1).transpose(1, 0, 2)
    result = np.fft.irfft(waves, WIDTH, axis=0).transpose(1, 0, 2) * (WIDTH / width)
    return np.maximum(np.concatenate([result, result[:, :1]], axis=1), 0)


def reflectance(side: int = 32, samples: int = 1024) -> Floats:
    """What GGX reflects of even light, as a factor of the head-on reflectance and a term to add.

    Rows run from roughness 0 to 1, and columns from a grazing view to a square one.
    """
    a2 = np.linspace(0, 1, side)[:, None, None] ** 4
    nv = np.linspace(0, 1, side).clip(0.01)[:, None]
    share, turn = (np.arange(samples) + 0.5) / samples, np.arange(samples) * np.pi * (3 - 5**0.5)
    nh = np.sqrt((1 - share) / (1 + (a2 - 1) * share))
    vh = (np.sqrt((1 - nv**2) * (1 - nh**2).clip(0)) * np.cos(turn) + nv * nh).clip(0, 1)
    nl = (2 * vh * nh - nv).clip(0)
    masking = (nl + np.sqrt(a2 + (1 - a2) * nl**2) + 1e-9) * (nv + np.sqrt(a2 + (1 - a2) * nv**2))
    weight, edge = 4 * nl * vh / (nh * masking), (1 - vh) ** 5
    terms = [weight * (1 - edge), weight * edge, np.zeros_like(weight)]
    return np.dstack([each.mean(axis=2) for each in terms]).astype(np.float32)
