"""Tiny videos whose pictures say their own numbers."""

import tempfile
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

BITS, SOUND_RATE = 6, 48_000


def numbered(number, size=(48, 32)):
    """Its top half is its number in bars, lowest bit on the left. Its bottom half is grey."""
    pixels = np.full((size[1], size[0], 4), (128, 128, 128, 255), np.uint8)
    bits = number >> (np.arange(size[0]) * BITS // size[0]) & 1
    pixels[: size[1] // 2, :, :3] = 255 * bits[:, None]
    return pixels


def number_in(pixels):
    height, width = pixels.shape[:2]
    row = pixels[height // 4, ((np.arange(BITS) + 0.5) * width / BITS).astype(int), 1]
    return int(((row > 128) << np.arange(BITS)).sum())


def film(
    times=tuple(Fraction(n, 20) for n in range(40)),
    picture=numbered,
    *,
    form="mp4",
    codec="libx264",
    pixels="yuv420p",
    sound=None,
    sound_codec="aac",
    adjust=lambda stream: None,
    given="rgba",
    **options,
):
    """A file's bytes. H.264 has B-frames, and so an edit list. `sound` starts at the first time."""
    folder = tempfile.TemporaryDirectory()
    file = Path(folder.name, "film")
    with av.open(str(file), "w", format=form, container_options=options) as container:
        stream = container.add_stream(codec, rate=20)
        first = av.VideoFrame.from_ndarray(picture(0), given)
        stream.width, stream.height = first.width, first.height
        stream.pix_fmt, stream.gop_size, stream.thread_count = pixels, 10, 1
        unit = stream.codec_context.time_base = Fraction(1, 20 if form == "avi" else 600)
        stream.options = {
            "libx264": {"preset": "veryfast", "crf": "10", "x264-params": "b-adapt=0:scenecut=0"},
            "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "4", "b": "0"},
        }.get(codec, {})
        adjust(stream)
        track = None if sound is None else container.add_stream(sound_codec, SOUND_RATE)
        for number, time in enumerate(times):
            frame = av.VideoFrame.from_ndarray(picture(number), given)
            frame = frame.reformat(format=pixels, threads=1)
            frame.pts, frame.time_base = round(time / unit), unit
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if track:
            samples = av.AudioFrame.from_ndarray(np.float32([sound, sound]), "fltp", "stereo")
            samples.rate, samples.time_base = SOUND_RATE, Fraction(1, SOUND_RATE)
            samples.pts = round(times[0] * SOUND_RATE)
            container.mux([*track.encode(samples), *track.encode()])
    with folder:
        return file.read_bytes()


def beep(at, seconds=2.0):
    """Silence, but for a twentieth of a second."""
    times = np.arange(round(seconds * SOUND_RATE)) / SOUND_RATE - at
    return 0.5 * np.cos(2 * np.pi * 1000 * times) * ((times >= 0) & (times < 0.05))


def onset(samples):
    return np.argmax(np.abs(samples).max(axis=1) > 0.5 * np.abs(samples).max()) / SOUND_RATE
