"""The containers and codecs of video files. Quality runs from 0 to 100."""

import os
from collections.abc import Mapping
from typing import NamedTuple

MOST_ENCODER_THREADS = 8  # each holds several frames
QUANTISER_UNIT = 118  # FFmpeg's FF_QP2LAMBDA


class AudioFormat(NamedTuple):
    codec: str
    options: Mapping[str, str]


class VideoFormat(NamedTuple):
    container: str
    container_options: Mapping[str, str]
    codec: str
    codec_options: Mapping[str, str]
    audio: AudioFormat
    pixel_format: str = "yuv420p"
    packet_filter: str = "null"


# Written in short fragments, each playable as soon as it is on disk, and closed into an ordinary MP4.
LIVE_MP4 = VideoFormat(
    "mp4",
    {"movflags": "hybrid_fragmented", "frag_duration": "250000", "flush_packets": "1"},
    "libx264",
    {"preset": "ultrafast", "tune": "zerolatency", "crf": "17", "g": "120", "threads": "1"},
    AudioFormat("aac", {"b": "256k"}),
)


def film_mp4(quality: int, quickly: bool) -> VideoFormat:
    """With no B-frames, any fragment's end is a clean end to the film."""
    codec_options = {
        "preset": "ultrafast" if quickly else "superfast",
        "crf": f"{41 - 0.3 * quality:.1f}",
        "bf": "0",
        "g": "120",
        "aq-mode": "3",
        # A frame for each thread scales better than slices of one frame, and leaves no seams.
        "thread_type": "frame",
        "threads": _threads(),
    }
    return LIVE_MP4._replace(codec_options=codec_options)


def film_webm(quality: int, quickly: bool, alpha: bool) -> VideoFormat:
    container_options = {"cluster_time_limit": "500", "flush_packets": "1"}
    codec_options = {
        "deadline": "realtime",
        "cpu-used": "8" if quickly else "6",
        "crf": str(60 - quality // 2),
        "b": "0",
        "lag-in-frames": "0",
        "row-mt": "1",
        "g": "120",
    }
    audio = AudioFormat("libopus", {"b": "192k"})
    pixel_format = "yuva420p" if alpha else "yuv420p"
    return VideoFormat("webm", container_options, "libvpx-vp9", codec_options, audio, pixel_format)


def film_mov(quality: int, alpha: bool) -> VideoFormat:
    """ProRes 4444. A fixed quantiser is several times as fast as a search for a bit rate."""
    quantiser = round(2 ** ((100 - quality) / 20))
    codec_options = {
        "profile": "4444",
        "flags": "+qscale",
        "global_quality": str(QUANTISER_UNIT * quantiser),
        "thread_type": "slice",
        "threads": _threads(),
    }
    return VideoFormat(
        "mov",
        LIVE_MP4.container_options,
        "prores_ks",
        codec_options,
        AudioFormat("pcm_s24le", {}),
        "yuva444p10le" if alpha else "yuv444p10le",
        # Each frame of ProRes names its own colours, and the encoder leaves them unknown.
        "prores_metadata=color_primaries=bt709:color_trc=bt709:colorspace=bt709",
    )


def _threads() -> str:
    return str(min(os.cpu_count() or 1, MOST_ENCODER_THREADS))
